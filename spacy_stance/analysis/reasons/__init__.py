"""Each side's reasons: finding them, counting them, and what needs a reply."""
