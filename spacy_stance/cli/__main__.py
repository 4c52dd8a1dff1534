from spacy_stance.cli.main import app

app(prog_name="spacy-stance")
