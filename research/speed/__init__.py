"""Timing the pipes beside other ways to do their work."""
