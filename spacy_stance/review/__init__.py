"""The review page: a local server over one `Run`, and a page with no build step."""
