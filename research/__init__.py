"""What only the project's maintainers run: corpora, experiments and packaging. Not in the wheel."""
