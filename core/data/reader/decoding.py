"""Bytes to text."""

import re

lazy import chardet

from ...errors import InputError, quoted

# The fences and rules that come with a table copied from Markdown or a terminal.
_DECORATION = re.compile(r"(?m)^(?:```\w*|[|+: ]{0,3}---[-|+: ]*)$")


def decode(content: bytes, encoding: str) -> tuple[str, str]:
    """The text, and the encoding that gave it."""
    encoding = encoding or (
        chardet.detect(content, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=len(content) + 1)["encoding"]
        or ""
    )
    if not encoding:
        raise InputError(t"This is not text. Give a CSV file or a workbook.")
    try:
        return content.decode(encoding), encoding.lower()
    except ValueError:
        raise InputError(t"The file is not {quoted(encoding)} text. Choose another encoding.") from None


def tidy(text: str) -> str:
    """Text with one kind of line end, and without invisible marks that would cling to a cell."""
    if re.search("[\0-\x08]", text[:4096]) or "\0" in text:
        raise InputError(t"This is not text. Give a CSV file or a workbook, or choose another encoding.")
    for mark in "\ufeff\u200b\u200e\u200f\x1a\x1f":
        if mark in text:
            text = text.replace(mark, "")
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    # With nothing else around it, "+---+" is five outcomes.
    decorated = _DECORATION.search(text[:4096]) and re.search(r"[^-+\s]", text)
    return _DECORATION.sub("", text) if decorated else text
