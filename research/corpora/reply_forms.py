"""Training docs from comments on proposals, each asked about in several ways."""

import random
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from research.corpora.consultations import Reply, Wordings
from research.corpora.leaks import stems
from research.corpora.records import OPPOSITE, Record, StanceRow
from research.corpora.target_forms import motion_topic
from spacy_stance.labels import THE_PROPOSAL, framed
from spacy_stance.limits import MAX_TARGET_CHARACTERS

# How a user might introduce a proposal that is one phrase.
_PROPOSAL_FORMS = (
    "{}",
    "The government is considering {}.",
    "A plan for {}.",
    "Consultation on {}",
)
_CODE_NAMES = ("Measure {}", "Bill {}", "Proposition {}", "Item {}", "Ordinance {}")
_CONTEXT_SHARE = 0.12
_CODE_NAME_SHARE = 0.03
_LONG_PROPOSAL_SHARE = 0.5

# A target, its label, and how often it is drawn.
Asked = tuple[str, str, float]


def passages_of(letter: Reply) -> Iterator[Reply]:
    """A passage may lean on the rest of its letter, so none counts as naming its subject."""
    for start, end, label in letter.passages:
        text = letter.text[start:end].strip()
        yield letter._replace(text=text, label=label, names_subject=False, passages=())


def motion_reply(row: StanceRow) -> Reply:
    """An argument on a debate motion, as a comment on it. Most motions ban or abolish."""
    action = row.target.removeprefix("We should ")
    proposals = [row.target, action[0].upper() + action[1:] + "."]
    topic = motion_topic(row.target, "favor")
    is_against_topic = topic is not None and topic[1] == "against"
    reverse = [topic[0]] if topic and is_against_topic else []
    wordings = Wordings(proposals, [row.target], row.target, reverse)
    return Reply(row.text, row.label, True, "motions", wordings)


def dev_record(reply: Reply, turn: int) -> Record:
    """Asks with one of the two proposals or, every third time, with a target alone."""
    gold = {"label": reply.label, "subset": reply.consultation}
    if turn % 3 == 2:
        return Record(reply.text, {"stance": {reply.wordings.names[0]: gold}})
    proposal = reply.wordings.proposal[turn % 3]
    return Record(reply.text, {"stance": {THE_PROPOSAL: gold}, "stance_proposal": proposal})


def ways_to_ask(wordings: Wordings) -> list[str]:
    """Every target that asks about the proposal, or about its reverse."""
    ways = [*map(framed, wordings.proposal), *wordings.names, wordings.question, *wordings.reversed]
    return [way for way in ways if len(way) <= MAX_TARGET_CHARACTERS]


def worded_records(reply: Reply, wordings: Sequence[str], subset: str) -> Iterator[Record]:
    """The reply under each wording of its proposal. Each wording is scored as a subset."""
    for number, proposal in enumerate(wordings, 1):
        gold = {THE_PROPOSAL: {"label": reply.label, "subset": f"{subset} {number}"}}
        yield Record(reply.text, {"stance": gold, "stance_proposal": proposal})


class ReplyForms:
    """Draws the wordings. `other_targets` is where unrelated, neutral targets come from."""

    def __init__(self, rng: random.Random, other_targets: Sequence[str]) -> None:
        self.rng, self.other_targets = rng, other_targets

    def record(self, reply: Reply, count: int) -> Record:
        """A doc that asks about the reply in up to `count` ways."""
        chance = self.rng.random()
        if chance < _CODE_NAME_SHARE:
            return self._by_code_name(reply)
        if chance < _CODE_NAME_SHARE + _CONTEXT_SHARE:
            return self._with_context(reply, count)
        return Record(reply.text, {"stance": self._gold(self._asked_alone(reply), count)})

    def _asked_alone(self, reply: Reply) -> list[Asked]:
        wordings, label = reply.wordings, reply.label
        name = self.rng.choice(_PROPOSAL_FORMS).format(wordings.names[0])
        asked = [(framed(one), label, 4 / len(wordings.proposal)) for one in wordings.proposal]
        asked += [(framed(name), label, 1.0), (framed(wordings.question), label, 0.5)]
        asked += [(wordings.names[0], label, 2.0), (wordings.names[-1], label, 0.7)]
        asked += [(wordings.question, label, 0.7)]
        # "I oppose this" is against whatever is asked about, unless the proposal is in view.
        if reply.names_subject:
            asked += self._reversed(reply, 2.0) + self._unrelated(reply, 0.4)
        return asked

    def _with_context(self, reply: Reply, count: int) -> Record:
        wordings = reply.wordings
        asked = [(name, reply.label, 1.0) for name in (*wordings.names, wordings.question)]
        asked += self._reversed(reply, 3.0) + self._unrelated(reply, 1.0)
        asked = [one for one in asked if one[0] != THE_PROPOSAL]
        proposal = self.rng.choice(wordings.proposal)
        return Record(reply.text, {"stance": self._gold(asked, count), "stance_proposal": proposal})

    def _by_code_name(self, reply: Reply) -> Record:
        """A name that means nothing without its description."""
        name = self.rng.choice(_CODE_NAMES).format(self.rng.randint(1, 400))
        gold = self._gold([(name, reply.label, 1.0)], 1)
        gold[name]["knowledge"] = self.rng.choice(reply.wordings.proposal)
        return Record(reply.text, {"stance": gold})

    def _reversed(self, reply: Reply, weight: float) -> list[Asked]:
        targets = reply.wordings.reversed
        # A comment that is neutral on the proposal may still take a side on what exists.
        if reply.label == "neutral":
            weight /= 4
        return [(target, OPPOSITE[reply.label], weight / len(targets)) for target in targets]

    def _unrelated(self, reply: Reply, weight: float) -> list[Asked]:
        target = self.rng.choice(self.other_targets)
        own = stems(" ".join([reply.text, *reply.wordings.proposal, *reply.wordings.names]))
        return [(target, "neutral", weight)] if stems(target) and not stems(target) & own else []

    def _gold(self, asked: list[Asked], count: int) -> dict[str, dict[str, Any]]:
        usable = [one for one in asked if len(one[0]) <= MAX_TARGET_CHARACTERS]
        # Sorting by exponential waiting times draws by weight, without replacement.
        drawn = sorted(usable, key=lambda one: self.rng.expovariate(one[2]))[:count]
        return {target: {"label": label, "nameable": False} for target, label, _ in drawn}


class VariedForms(ReplyForms):
    """Also the further wordings of real proposals, long proposals, and one as a plain target."""

    def __init__(
        self,
        rng: random.Random,
        other_targets: Sequence[str],
        rewordings: Mapping[str, Mapping[str, list[str]]],
    ) -> None:
        super().__init__(rng, other_targets)
        self.rewordings = rewordings

    def record(self, reply: Reply, count: int) -> Record:
        """A doc that asks about the reply in up to `count` ways."""
        if further := self.rewordings.get(reply.consultation):
            wordings = reply.wordings.joined(further)
            reply = reply._replace(
                wordings=wordings._replace(names=self.rng.sample(wordings.names, 2))
            )
        # What is too long for a target can only be given as the doc's proposal.
        proposal = self.rng.choice(reply.wordings.proposal)
        if (
            len(framed(proposal)) > MAX_TARGET_CHARACTERS
            and self.rng.random() < _LONG_PROPOSAL_SHARE
        ):
            gold = {THE_PROPOSAL: {"label": reply.label}}
            return Record(reply.text, {"stance": gold, "stance_proposal": proposal})
        return super().record(reply, count)

    def _asked_alone(self, reply: Reply) -> list[Asked]:
        plain = self.rng.choice(reply.wordings.proposal), reply.label, 1.0
        return [*super()._asked_alone(reply), plain]
