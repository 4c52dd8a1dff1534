"""The spaCy side. Every `spacy.blank()` imports this, so transformers is imported late."""
