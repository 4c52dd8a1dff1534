"""The run folder: its files, their formats, and the one way to count what is in them."""
