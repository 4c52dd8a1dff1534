"""A corpus reader that keeps the pipes' inputs."""

from collections.abc import Callable, Iterator
from pathlib import Path

from spacy.language import Language
from spacy.training import Corpus, Example
from spacy.util import registry

from spacy_stance.errors import InputError
from spacy_stance.pipeline import extensions


@registry.readers("spacy-stance.Corpus.v1")
def create_reader(path: Path | None, limit: int = 0) -> Callable[[Language], Iterator[Example]]:
    """Like `spacy.Corpus.v1`, but the predicted doc gets the targets and the conclusion."""
    if path is None or not Path(path).exists():
        raise InputError(f"No corpus at {path}. Set --paths.train and --paths.dev to .spacy files.")
    corpus = Corpus(path, limit=limit)
    return lambda nlp: map(with_inputs, corpus(nlp))


def with_inputs(example: Example) -> Example:
    """Copies the reference's inputs, and never its gold, to the predicted doc."""
    for name in extensions.INPUTS:
        extensions.write(example.predicted, name, extensions.read(example.reference, name))
    gold = extensions.read(example.reference, "stance")
    if gold and isinstance(gold, dict):
        extensions.write(example.predicted, "stance_targets", list(gold))
    return example
