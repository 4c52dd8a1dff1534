"""Drawing a stance training mixture from its sources."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from research.corpora.consultations import Reply
from research.corpora.leaks import prove_no_leak, stems, words
from research.corpora.mixture import Mixture, Sources, held_out_texts, read_sources
from research.corpora.own_labels import OwnLabels
from research.corpora.records import Record, StanceRow, shuffled, write_docs
from research.corpora.reply_forms import ReplyForms, VariedForms, motion_reply, passages_of
from research.corpora.slanted_forms import ContrastedForms, SlantedForms
from research.corpora.target_forms import Labelled, claim_form, motion_topic, topic_form
from spacy_stance.labels import STANCES, framed
from spacy_stance.limits import MAX_TARGET_CHARACTERS

_GENERIC_TARGETS = {"the proposal", "this plan", "the draft regulation", "the bill"}
_BARE_WORDS = 4
_SHORT_WORDS = 45
_PLAIN_TARGET_SHARE = 0.2


def write_mixture(data: Path, own: OwnLabels, mixture: Mixture, path: Path) -> dict[str, Any]:
    """Writes the corpus, and returns the number of texts and of pairs per label for each kind."""
    held_out = held_out_texts(data, own, mixture)
    kinds = Mixer(read_sources(data, own, mixture, held_out), mixture).build()
    write_docs(shuffled([record for records in kinds.values() for record in records]), path)
    prove_no_leak(path, held_out)
    return {
        kind: {"texts": len(records), **_label_counts(records)}
        for kind, records in kinds.items()
        if records
    }


def _label_counts(records: Iterable[Record]) -> Counter[str]:
    return Counter(g["label"] for record in records for g in record.attributes["stance"].values())


class _Text(NamedTuple):
    text: str
    # The first target is the one that target prediction learns. A target may be repeated,
    # by judges who disagree.
    stances: list[Labelled]


def _is_short(text: str) -> bool:
    return len(words(text)) <= _SHORT_WORDS


def _grouped(rows: Iterable[StanceRow]) -> list[_Text]:
    stances = defaultdict(list)
    for row in rows:
        stances[row.text].append((row.target, row.label))
    return [_Text(*item) for item in stances.items()]


class Mixer:
    """Every form of target occurs under every label, so that no form gives a label away."""

    def __init__(self, sources: Sources, mixture: Mixture) -> None:
        self.sources, self.mixture, self.rng = sources, mixture, random.Random(mixture.seed)
        self.spellings = {row.target: typed for row, typed in sources.vast if typed}
        self.vast_targets = [row.target for row, typed in sources.vast if typed]
        self.arc_claims = {words(one.text): one.stances for one in _grouped(sources.arc)}

    def build(self) -> dict[str, list[Record]]:
        """The records of each kind."""
        sources, mixture = self.sources, self.mixture
        comments, written = _grouped(row for row, _ in sources.vast), _grouped(sources.written)
        in_vast = {words(comment.text) for comment in comments}
        arc_only = [one for one in _grouped(sources.arc) if words(one.text) not in in_vast]
        replies = [
            row
            for row in sources.written
            if row.target in _GENERIC_TARGETS and len(words(row.text)) <= _BARE_WORDS
        ]
        short = {
            "ibm": [self._motion(row) for row in self._draw(sources.ibm, mixture.ibm)],
            "perspectrum": [
                self._claim(row) for row in self._draw(sources.perspectrum, mixture.perspectrum)
            ],
            "wikipedia": [self._fact(r) for r in self._draw(sources.wikipedia, mixture.wikipedia)],
            "written": [self._sided_first(one) for one in self._draw(written, mixture.written)],
        }
        targets = [target for one in chain(*short.values()) for target, _ in one.stances]
        texts = {
            "vast": [self._comment(one) for one in self._draw(comments, mixture.vast)],
            "arc": [
                _Text(one.text, self._arc(one.text)) for one in self._draw(arc_only, mixture.arc)
            ],
            "joined": [self._joined(written) for _ in range(mixture.joined)],
            "buried": [self._buried(written) for _ in range(mixture.buried)],
            **{
                kind: [
                    self._with_off_topic(one, targets, self.rng.random() < mixture.off_topic_share)
                    for one in own
                ]
                for kind, own in short.items()
            },
            "bare": [self._bare(row) for row in self._draw(replies, mixture.bare)],
        }
        texts["pstance"] = _grouped(self._draw(sources.pstance, mixture.pstance))
        texts["tweets"] = self._draw(_grouped(sources.tweets), mixture.tweets)
        records = {kind: [self._record(t) for t in own if t.stances] for kind, own in texts.items()}
        return records | self._on_proposals(targets)

    def _on_proposals(self, other_targets: Sequence[str]) -> dict[str, list[Record]]:
        sources, mixture = self.sources, self.mixture
        whole = [reply for reply in sources.real if not reply.passages]
        passages = [passage for letter in sources.real for passage in passages_of(letter)]
        replies = {
            "real": self._draw_evenly(whole, mixture.real),
            "passages": self._draw_evenly(passages, mixture.passages),
            "replies": self._draw(sources.replies, mixture.replies),
            "motions": [motion_reply(row) for row in self._draw(sources.ibm, mixture.motions)],
        }
        replies["more replies"] = self._draw(sources.more_replies, mixture.more_replies)
        forms = ReplyForms(self.rng, other_targets)
        if mixture.varied_wordings:
            slanted = ContrastedForms if mixture.wordings > 1 else SlantedForms
            varied = slanted if mixture.slanted_wordings else VariedForms
            forms = varied(self.rng, other_targets, sources.rewordings)
        records = {
            kind: [
                forms.record(r, mixture.short_wordings if _is_short(r.text) else mixture.wordings)
                for r in own
            ]
            for kind, own in replies.items()
        }
        narrow = _grouped(self._draw(sources.narrow, mixture.narrow))
        return records | {"narrow": [self._narrow(one) for one in narrow]}

    def _narrow(self, one: _Text) -> Record:
        gold = {
            proposal if self.rng.random() < _PLAIN_TARGET_SHARE else framed(proposal): label
            for proposal, label in dict(one.stances).items()
        }
        stances = {target: {"label": label, "nameable": False} for target, label in gold.items()}
        return Record(one.text, {"stance": stances})

    def _draw_evenly(self, replies: Sequence[Reply], count: int) -> list[Reply]:
        """What is left out comes mostly from the large sides of large consultations."""
        passes, rest = divmod(count, len(replies)) if replies else (0, 0)
        sizes = Counter((reply.consultation, reply.label) for reply in replies)
        order = sorted(replies, key=lambda r: self.rng.random() * sizes[r.consultation, r.label])
        return list(replies) * passes + order[:rest]

    def _draw(self, items: Sequence[Any], count: int) -> list[Any]:
        passes, rest = divmod(count, len(items)) if items else (0, 0)
        return list(items) * passes + self.rng.sample(items, rest)

    def _flip(self) -> bool:
        return self.rng.random() < 0.5

    def _sided_first(self, one: _Text) -> _Text:
        stances = self.rng.sample(one.stances, len(one.stances))
        return _Text(one.text, sorted(stances, key=lambda stance: stance[1] == "neutral"))

    def _with_off_topic(self, one: _Text, pool: Sequence[str], count: int) -> _Text:
        own = stems(" ".join([one.text, *(t for t, label in one.stances if label != "neutral")]))
        unrelated = [t for t in self.rng.choices(pool, k=8) if stems(t) and not stems(t) & own]
        return _Text(one.text, one.stances + [(target, "neutral") for target in unrelated[:count]])

    def _comment(self, comment: _Text) -> _Text:
        count = self.rng.choice((1, 2)) if self.mixture.fresh_off_topic else 0
        stances = self._with_off_topic(self._sided_first(comment), self.vast_targets, count).stances
        spelled = {
            target: self.spellings.get(target, target)
            if i == 0 or self.rng.random() < 0.25
            else target
            for i, target in reversed(list(enumerate(target for target, _ in stances)))
        }
        stances = [(spelled[target], label) for target, label in stances]
        if self.rng.random() < 0.2:
            stances.append(topic_form(self.rng, *self.rng.choice(stances), self._flip()))
        return _Text(comment.text, stances + (self._arc(comment.text) if self._flip() else []))

    def _arc(self, text: str) -> list[Labelled]:
        claims = self.arc_claims.get(words(text), [])
        sided = [claim for claim in claims if claim[1] != "neutral"]
        unrelated = [claim for claim in claims if claim[1] == "neutral"]
        return sided + self._draw(unrelated, bool(sided) and self._flip())

    def _motion(self, row: StanceRow) -> _Text:
        motion = row.target, row.label
        stances = [motion if self._flip() else claim_form(self.rng, *motion, self._flip())]
        if topic := motion_topic(*motion):
            stances = [topic, topic_form(self.rng, *topic, self.rng.random() < 0.7), *stances]
        return _Text(row.text, stances)

    def _claim(self, row: StanceRow) -> _Text:
        claim = row.target, row.label
        reworded = [claim_form(self.rng, *claim, self._flip())] if self._flip() else []
        return _Text(row.text, [claim, *reworded])

    def _fact(self, row: StanceRow) -> _Text:
        topic = row.target, row.label
        return _Text(row.text, [topic, topic_form(self.rng, *topic, self._flip())])

    def _bare(self, reply: StanceRow) -> _Text:
        asked = self.rng.sample(self.sources.written, 2)
        return _Text(reply.text, [(row.target, reply.label) for row in asked])

    def _opinion(self, written: Sequence[_Text]) -> _Text:
        """A short text with one of its targets. It must name that target to survive a join."""
        for _ in range(100):
            if self._flip():
                one = self._motion(self.rng.choice(self.sources.ibm))
            else:
                one = self._sided_first(self.rng.choice(written))
            if one.stances[0][1] != "neutral" and stems(one.stances[0][0]) & stems(one.text):
                break
        text = one.text.strip()
        ending = "" if text[-1] in ".!?" else "."
        return _Text(text[0].upper() + text[1:] + ending, one.stances[:1])

    def _joined(self, written: Sequence[_Text]) -> _Text:
        first = self._opinion(written)
        others = [self._opinion(written) for _ in range(3)]
        (topic, label), *_ = first.stances
        apart = [other for other in others if not stems(other.stances[0][0]) & stems(topic)]
        # Mostly opposite sides, where following the text's tone fails.
        apart.sort(key=lambda other: other.stances[0][1] == label)
        parts = self.rng.sample([first, *apart[:1]], 1 + len(apart[:1]))
        return _Text(" ".join(p.text for p in parts), [s for p in parts for s in p.stances])

    def _buried(self, written: Sequence[_Text]) -> _Text:
        opinion, facts = self._opinion(written), self._draw(self.sources.wikipedia, 2)
        parts = [opinion.text, *(fact.text for fact in facts)]
        self.rng.shuffle(parts)
        background = [
            (f.target, "neutral") for f in facts if not stems(f.target) & stems(opinion.text)
        ]
        return _Text(" ".join(parts), opinion.stances + background[:1])

    def _record(self, one: _Text) -> Record:
        votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for target, label in one.stances:
            if target.strip() and len(target) <= MAX_TARGET_CHARACTERS:
                votes[target][label] += 1
        targets = list(votes)
        limit = self.mixture.max_targets
        if _is_short(one.text):
            limit = max(limit, self.mixture.max_short_targets)
        if len(targets) > limit:
            targets = self.rng.sample(targets, limit)
        gold = {
            target: {
                "label": votes[target].most_common(1)[0][0],
                "scores": {s: votes[target][s] / votes[target].total() for s in STANCES},
            }
            for target in targets
        }
        return Record(one.text, {"stance": gold})
