"""Public data sets as docs, and the training mixture."""
