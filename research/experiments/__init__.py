"""The experiments of the two papers, as series of `spacy train` runs."""
