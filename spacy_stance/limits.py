"""What counts as a usable text and target."""

import re

from spacy_stance.errors import InputError

MAX_TEXT_CHARACTERS = 1_000_000
MAX_TARGET_CHARACTERS = 300
MAX_PROPOSAL_CHARACTERS = 1000
MAX_REASONS = 1000


def check_text(text: str) -> None:
    """Refuse a text that is too long to score."""
    if len(text) > MAX_TEXT_CHARACTERS:
        raise InputError(
            f"The text has {len(text):,} characters; the limit is {MAX_TEXT_CHARACTERS:,}. "
            "Split it into parts and score those."
        )


def check_target(target: object, what: str = "target") -> None:
    """Refuse all but a short, non-blank string. The error calls it `what`."""
    if not isinstance(target, str):
        raise InputError(f"A {what} must be a string, not {type(target).__name__}: {target!r:.60}.")
    if not target.strip():
        raise InputError(f"A {what} is blank. Give it some words, or leave it out.")
    _check_unicode(target, f"A {what}")
    if len(target) > MAX_TARGET_CHARACTERS:
        raise InputError(
            f"The {what} {target[:40]!r}... is too long: {len(target):,} characters, and the limit "
            f"is {MAX_TARGET_CHARACTERS}. Shorten it to one phrase or sentence."
        )


def checked_proposal(proposal: object, source: str) -> str | None:
    """The proposal on one line. `source` names where the user set it."""
    if proposal is None:
        return None
    if not isinstance(proposal, str):
        raise InputError(f"{source} must be a string, not {type(proposal).__name__}.")
    line = " ".join(proposal.split())
    if not line:
        raise InputError(f"{source} is blank. Say what is proposed, or leave it out.")
    _check_unicode(line, source)
    if len(line) > MAX_PROPOSAL_CHARACTERS:
        raise InputError(
            f"{source} is too long: {len(line):,} characters, and the limit is "
            f"{MAX_PROPOSAL_CHARACTERS:,}. Say in a sentence or two what would change."
        )
    return line


def checked_title(title: object) -> str | None:
    """A report's title on one line."""
    if title is not None:
        check_target(title, "title")
    return None if title is None else " ".join(str(title).split())


def checked_targets(targets: object, source: str, what: str = "target") -> list[str]:
    """The distinct targets in order. `source` names where the user set them."""
    if targets is None:
        return []
    if isinstance(targets, str):
        raise InputError(f"{source} must be a list, not a string. Write [{targets!r:.60}].")
    if not isinstance(targets, list | tuple):
        raise InputError(f"{source} must be a list of strings, not {type(targets).__name__}.")
    for target in targets:
        check_target(target, what)
    return list(dict.fromkeys(targets))


def checked_reasons(reasons: object, source: str) -> list[str]:
    """The distinct reasons in order. Each may be as long as a target."""
    if isinstance(reasons, list | tuple) and len(reasons) > MAX_REASONS:
        raise InputError(f"{source} has {len(reasons):,} reasons; the limit is {MAX_REASONS:,}.")
    return checked_targets(reasons, source, "reason")


def _check_unicode(text: str, what: str) -> None:
    """Python gives a lone surrogate for each byte of an argument that it can't decode."""
    if re.search("[\ud800-\udfff]", text):
        raise InputError(f"{what} holds a byte that is no character. Type it again, in UTF-8.")
