"""The pipeline behind `spacy.load("spacy_stance")`."""

from typing import Any

from spacy.language import Language
from spacy.util import dict_to_dot, load_config_from_str, load_model_from_config

from spacy_stance.about import __version__
from spacy_stance.pipeline.network_pipe import NetworkPipe

_CONFIG = """
[nlp]
lang = "en"
pipeline = ["stance", "values"]
batch_size = 64

[components]

[components.stance]
factory = "stance"

[components.values]
factory = "values"
"""


def load_shipped_pipeline(*, config: dict[str, Any] | None = None, **overrides: Any) -> Language:
    """Both pipes with their base models loaded. It takes `spacy.load`'s arguments."""
    settings = load_config_from_str(_CONFIG, dict_to_dot(config or {}, for_overrides=True))
    meta = {"name": "spacy_stance", "version": __version__}
    nlp = load_model_from_config(settings, meta=meta, auto_fill=True, **overrides)
    for _, pipe in nlp.pipeline:
        if isinstance(pipe, NetworkPipe):
            pipe.load()
    return nlp
