import subprocess
import sys

SCRIPT = """
import sys, spacy
before = set(sys.modules)
import spacy_stance.pipeline.factories
heavy = {"transformers", "spacy_transformers", "tokenizers", "huggingface_hub"}
print(sorted(heavy & (set(sys.modules) - before)), spacy.tokens.Doc.has_extension("stance"))
"""


def test_our_entry_points_import_nothing_heavy_and_claim_no_extension():
    run = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True, check=True)
    assert run.stdout == "[] False\n"
