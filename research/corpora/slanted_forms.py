"""Comments under the wordings that mislead a model: a critic's, and the counter-motion."""

import re

from research.corpora.consultations import Reply
from research.corpora.records import OPPOSITE, Record
from research.corpora.reply_forms import Asked, VariedForms
from spacy_stance.labels import THE_PROPOSAL, framed

_LOADED_SHARE, _COUNTER_SHARE, _VERDICT_SHARE = 0.25, 0.15, 0.3
# A text with such words may give a verdict on whatever is proposed, so its label can't be reversed.
_POINTS_AT_PROPOSAL = re.compile(
    r"\b(?:this|these|it|propos\w+|rules?|bill|plan|measure|option|project|budget|vote|yes|no\b[.,!]"
    r"|(?:dis)?agree\w*|idea|motion)\b",
    re.IGNORECASE,
)
_COUNTER_FORMS = ("{}", "A motion for {}.", "Consultation on {}", "The proposal is {}.")
# For a proposal's name.
_REJECTING_FORMS = (
    "Keep things as they are, without {}.", "Take no action on {}.", "Drop the plan for {}.",
    "Leave the present arrangements unchanged, and rule out {}.", "Reject {}.",
)  # fmt: skip
_NAMES = (
    "this", "this policy", "this proposal", "the proposal", "this rule", "the proposed rule",
    "this change", "the plan", "this measure", "these changes", "this decision", "it",
)  # fmt: skip
_VERDICTS = {
    "favor": (
        "I support {}.", "We fully support {}.", "I am in favor of {}.", "I agree with {}.",
        "Please approve {}.", "We welcome {}.", "I'm all for {}.", "Yes to {}.",
        "I am writing in support of {}.", "Please go ahead with {}.", "I strongly back {}!",
    ),
    "against": (
        "I oppose {}.", "We object to {}.", "I am against {}.", "I disagree with {}.",
        "Please reject {}.", "We cannot support {}.", "I do not support {}.", "No to {}.",
        "I am writing in opposition to {}.", "Please withdraw {}.", "I strongly oppose {}!",
    ),
}  # fmt: skip


def is_reversible(reply: Reply) -> bool:
    """Whether its writer would take the other side on the counter-motion."""
    has_side = reply.label != "neutral" and reply.names_subject
    return has_side and not _POINTS_AT_PROPOSAL.search(reply.text)


def under(proposal: str, text: str, label: str, subset: str = "") -> Record:
    """A doc that asks about the proposal in just these words."""
    gold = {THE_PROPOSAL: {"label": label, "subset": subset}}
    return Record(text, {"stance": gold, "stance_proposal": proposal})


class SlantedForms(VariedForms):
    """A writer's own verdict is often added, since it decides under any wording."""

    def record(self, reply: Reply, count: int) -> Record:
        """A doc that asks about the reply in up to `count` ways."""
        wordings = reply.wordings.joined(self.rewordings.get(reply.consultation))
        chance = self.rng.random()
        if chance < _LOADED_SHARE and wordings.loaded:
            return self._with_verdict(self.rng.choice(wordings.loaded), reply.text, reply.label)
        # Few replies are reversible, so those that are get the counter-motion more often.
        share = _COUNTER_SHARE * (4 if wordings.kept else 1)
        if chance > 1 - share and is_reversible(reply) and (wordings.kept or wordings.reversed):
            form = self.rng.choice(_COUNTER_FORMS)
            counter = self.rng.choice(wordings.kept or [*map(form.format, wordings.reversed)])
            return under(counter, reply.text, OPPOSITE[reply.label])
        return super().record(reply, count)

    def _with_verdict(self, proposal: str, text: str, label: str) -> Record:
        if label in _VERDICTS and self.rng.random() < _VERDICT_SHARE:
            verdict = self.rng.choice(_VERDICTS[label]).format(self.rng.choice(_NAMES))
            text = self.rng.choice([f"{verdict} {text}"] * 2 + [f"{text} {verdict}", verdict])
        return under(proposal, text, label)


class ContrastedForms(SlantedForms):
    """Where a text has several targets, the slanted wordings stand beside the plain ones."""

    def _asked_alone(self, reply: Reply) -> list[Asked]:
        wordings, asked = reply.wordings, super()._asked_alone(reply)
        if wordings.loaded:
            asked.append((framed(self.rng.choice(wordings.loaded)), reply.label, 1.5))
        if is_reversible(reply):
            rejecting = self.rng.choice(_REJECTING_FORMS).format(wordings.names[0])
            counter = self.rng.choice([*wordings.kept, rejecting])
            asked.append((framed(counter), OPPOSITE[reply.label], 3.0))
        return asked
