"""What counts as a usable text and target."""

from .errors import InputError

MAX_TEXT_CHARACTERS = 1_000_000
MAX_TARGET_CHARACTERS = 300


def check_text(text: str) -> None:
    if len(text) > MAX_TEXT_CHARACTERS:
        raise InputError(
            f"The text has {len(text):,} characters; the limit is {MAX_TEXT_CHARACTERS:,}. "
            "Split it into parts and score those."
        )


def check_target(target: object, what: str = "target") -> None:
    if not isinstance(target, str):
        raise InputError(f"A {what} must be a string, not {type(target).__name__}: {target!r:.60}.")
    if not target.strip():
        raise InputError(f"A {what} is blank. Give a phrase, claim or question, or leave it out.")
    if len(target) > MAX_TARGET_CHARACTERS:
        raise InputError(
            f"The {what} {target[:40]!r}... is too long: {len(target):,} characters, and the limit "
            f"is {MAX_TARGET_CHARACTERS}. Shorten it to one phrase, claim or question."
        )


def checked_targets(targets: object, source: str) -> list[str]:
    """The distinct targets in order. `source` names where the user set them."""
    if targets is None:
        return []
    if isinstance(targets, str):
        raise InputError(f"{source} must be a list, not a string. Write [{targets!r:.60}].")
    if not isinstance(targets, list | tuple):
        raise InputError(f"{source} must be a list of strings, not {type(targets).__name__}.")
    for target in targets:
        check_target(target)
    return list(dict.fromkeys(targets))
