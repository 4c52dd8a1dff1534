import shlex
from pathlib import Path

import pytest
from spacy.cli._util import parse_config_overrides
from spacy.util import dot_to_object, load_config
from weasel.util.config import load_project_config

ROOT = Path(__file__).parents[2]
PAPER_CONFIGS = {"ablation": "stance", "ensemble": "values", "encoders": "values"}


def overriding_commands():
    for step in load_project_config(ROOT)["commands"]:
        for words in map(shlex.split, step["script"]):
            if "train" in words:
                yield pytest.param(words[words.index("train") + 1], words, id=step["name"])
            for command in PAPER_CONFIGS.keys() & set(words):
                name = "stance-classifier" if "classifier" in words else PAPER_CONFIGS[command]
                yield pytest.param(f"configs/paper/{name}.cfg", words, id=step["name"])


@pytest.mark.parametrize(("config", "words"), list(overriding_commands()))
def test_a_steps_overrides_fit_its_config(config, words):
    options = [i for i, word in enumerate(words) if word.startswith("--") and "." in word]
    overrides = parse_config_overrides([word for i in options for word in words[i : i + 2]])
    loaded = load_config(ROOT / config, overrides, interpolate=True)
    for key, value in overrides.items():
        assert dot_to_object(loaded, key) == value
