"""Turning a text, a target and a stance into BART's encoder input and decoder output."""

from string import Formatter
from typing import Any, NamedTuple

from spacy_stance.errors import InputError
from spacy_stance.models.runtime.tokens import PlainTokenizer
from spacy_stance.models.stance.settings import Pair, StanceSettings

# Enough to tell "Stance is neutral" from "Target is neutral".
_LEAD_TOKENS = 2
_ALLOWED_FIELDS = {
    "stance_input": {"target"},
    "stance_output": {"target", "stance"},
    "target_input": {"stance"},
    "target_output": {"target", "stance"},
}


class Sequences(NamedTuple):
    """A filled template: the tokens that the encoder reads and that the decoder writes."""

    source: tuple[int, ...]
    # From the decoder's start token to the end token.
    output: list[int]
    # Where the tokens that fill the blank (the label word, or the target) lie in `output`.
    blank: range
    # Where the text lies in `source`.
    text: range = range(0)


class Templates:
    """The four templates of the settings, checked against the base model's tokenizer."""

    def __init__(self, settings: StanceSettings, tokenizer: Any, config: Any) -> None:
        self.settings = settings
        self.tokenizer = PlainTokenizer(tokenizer, settings.ignore_case)
        self.max_tokens: int = config.max_position_embeddings
        self._controls = {"mask": tokenizer.mask_token_id, "sep": tokenizer.eos_token_id}
        self._begin, self._end = tokenizer.bos_token_id, tokenizer.eos_token_id
        self._decoder_start = config.decoder_start_token_id
        self._check_fields()
        words = [self.tokenizer.ids(f" {word}") for word in settings.label_words]
        if [len(ids) for ids in words] != [1, 1, 1] or len({ids[0] for ids in words}) != 3:
            raise InputError(
                "label_words must be three different words (for favor, against and neutral) that "
                f"are each one token of the base model; got {settings.label_words}."
            )
        self.label_ids = [ids[0] for ids in words]

    def for_stance(self, pair: Pair, stance: int = 0) -> Sequences:
        """The sequences whose blank is the label word."""
        return self._build(
            self.settings.stance_input, self.settings.stance_output, "stance", pair, stance
        )

    def for_target(self, pair: Pair, stance: int) -> Sequences:
        """The sequences whose blank is the target."""
        return self._build(
            self.settings.target_input, self.settings.target_output, "target", pair, stance
        )

    def find_label(self, generated: list[int], forced: Sequences) -> int | None:
        """Where a label word last follows the words that lead up to the stance blank."""
        lead = forced.output[max(forced.blank.start - _LEAD_TOKENS, 0) : forced.blank.start]
        places = [
            place
            for place, token in enumerate(generated)
            if token in self.label_ids and generated[:place][-len(lead) :] == lead
        ]
        return places[-1] if places else None

    def _build(self, source: str, output: str, blank: str, pair: Pair, stance: int) -> Sequences:
        # The templates bring their own full stop.
        target = self.tokenizer.as_phrase(pair.target)
        fillers = {
            "target": target.removesuffix(".") or target,
            "stance": self.settings.label_words[stance],
        }
        parts = [self._fill(source, fillers, [])[0], self._prose(pair.text)]
        first, second = reversed(parts) if self.settings.text_first else parts
        source_ids = (self._begin, *first, self._end, self._end, *second, self._end)
        if pair.knowledge:
            source_ids += (self._end, *self._prose(pair.knowledge), self._end)
        output_ids, places = self._fill(output, fillers, [self._decoder_start, self._begin])
        if max(len(source_ids), len(output_ids) + 1) > self.max_tokens:
            raise InputError(
                f"The target {pair.target[:40]!r} and its text take more than the model's "
                f"{self.max_tokens} tokens. Shorten the target, its description or the "
                "proposal, or lower window_tokens."
            )
        # After the first token or, in second place, after the two that part the halves.
        start = 1 if self.settings.text_first else 1 + len(first) + 2
        text = range(start, start + len(parts[1]))
        return Sequences(source_ids, [*output_ids, self._end], places[blank], text)

    def _prose(self, text: str) -> list[int]:
        return self.tokenizer.ids(self.tokenizer.as_prose(text))

    def _fill(
        self, template: str, fillers: dict[str, str], ids: list[int]
    ) -> tuple[list[int], dict[str, range]]:
        """Pieces are tokenized apart, so braces and control tokens in a filler stay text."""
        places = {}
        for literal, name, _, _ in Formatter().parse(template):
            ids += self.tokenizer.ids(literal.removesuffix(" "))
            if name in self._controls:
                ids.append(self._controls[name])
            elif name:
                space = " " if literal.endswith(" ") or name == "stance" else ""
                filler = self.tokenizer.ids(space + fillers[name])
                places[name] = range(len(ids), len(ids) + len(filler))
                ids += filler
        return ids, places

    def _check_fields(self) -> None:
        used = {
            key: [name for _, name, _, _ in Formatter().parse(getattr(self.settings, key)) if name]
            for key in _ALLOWED_FIELDS
        }
        for key, names in used.items():
            allowed = _ALLOWED_FIELDS[key] | self._controls.keys()
            if not allowed.issuperset(names):
                raise InputError(f"{key} may only hold the fields {sorted(allowed)}; got {names}.")
        for blank, given in (("stance", "target"), ("target", "stance")):
            output = used[f"{blank}_output"]
            if blank not in output or given not in (
                used[f"{blank}_input"] + output[: output.index(blank)]
            ):
                raise InputError(
                    f"{blank}_output must hold {{{blank}}}, and {{{given}}} must stand before it "
                    f"or in {blank}_input."
                )
