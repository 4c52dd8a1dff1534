"""The `spacy-stance` command."""
