"""Turn a cell into the text that its writer meant."""

import hashlib
import html
import re
import unicodedata

# Only real HTML is markup: "costs <5% of pay" and "<insert name>" are part of the comment,
# and an HTML parser would drop some of them.
_ATTRIBUTES = r"""(?:\s+[\w:-]+\s*=\s*(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]+))*\s*/?>"""
_BLOCK_TAG = re.compile(
    rf"</?(?:br|p|div|li|ul|ol|tr|td|th|table|tbody|thead|h[1-6]|hr|blockquote|pre){_ATTRIBUTES}",
    re.IGNORECASE,
)
_INLINE_TAG = re.compile(
    rf"</?(?:a|b|i|u|em|strong|span|font|sup|sub|img|code|html|body|o:p){_ATTRIBUTES}",
    re.IGNORECASE,
)
# html.unescape alone would also read the "&copy" in "cut&copy".
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,30});")
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\xad\u200b\u2060\ufeff]")
_RUN_OF_SIGNS = re.compile(r"(?:[^\w\s]|_){21,}+")
# Signs with letters between them, as in "'s's's", are as slow.
_ENDLESS_WORD = re.compile(r"(?<!\S)\S{1000,}")


def clean_text(cell: str) -> str:
    """Drop markup and even out white space, so that copies of one letter are equal."""
    text = _INLINE_TAG.sub("", _BLOCK_TAG.sub("\n", cell))
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    lines = (" ".join(line.split()) for line in text.splitlines())
    return "\n".join(filter(None, lines))


def model_text(text: str) -> str:
    """Blank the tails of long runs of signs, on which spaCy's tokenizer takes quadratic time.

    The length stays, so offsets into the result are offsets into `text`.
    """
    text = _RUN_OF_SIGNS.sub(lambda run: run[0][:20].ljust(len(run[0])), text)
    return _ENDLESS_WORD.sub(lambda word: re.sub(r"(.{99}).", r"\1 ", word[0]), text)


def text_id(text: str, target: str = "") -> str:
    """Name a text, or a text and target. The letter keeps spreadsheets from seeing a number."""
    return "t" + hashlib.sha256(f"{target}\0{text}".encode()).hexdigest()[:20]
