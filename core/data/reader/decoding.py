"""Bytes to text."""

import re

from ...errors import InputError, quoted

# What spreadsheets save. Among all code pages, an obscure one often fits a short file by chance.
ENCODINGS = ("ascii", "utf_8", "utf_16", "cp1252", "cp932", "gb18030", "cp949", "cp950")
# The detector expects prose. In a few short cells, one "−" or "µ" would count as garble.
_PLAIN_TEXT = b"a b " * 400
# The fences and rules that come with a table copied from Markdown or a terminal.
_DECORATION = re.compile(r"(?m)^(?:```\w*|[|+: ]{0,3}---[-|+: ]*)$")


def decode(content: bytes, encoding: str) -> tuple[str, str]:
    """The text, and the encoding that gave it."""
    import charset_normalizer

    if not encoding:
        matches = charset_normalizer.from_bytes(
            content + _PLAIN_TEXT,
            steps=1,
            chunk_size=4096,
            cp_isolation=list(ENCODINGS),
            preemptive_behaviour=False,
        )
        # They come best first. Bytes that are valid UTF-8 almost never are so by chance, however they score.
        match = min(matches, key=lambda each: "utf_8" not in each.could_be_from_charset, default=None)
        if match is None:
            raise InputError("The file is not a table in a known encoding. Save it as UTF-8 CSV or as xlsx.")
        encoding = match.encoding
    try:
        return content.decode(encoding), encoding.replace("_", "-")
    except ValueError:
        raise InputError(f"The file is not {quoted(encoding)} text. Choose another encoding.") from None


def tidy(text: str) -> str:
    """Text with one kind of line end, and without invisible marks that would cling to a cell."""
    if re.search("[\0-\x08]", text[:4096]) or "\0" in text:
        raise InputError("This is not text. Give a CSV file or a workbook, or choose another encoding.")
    for mark in "\ufeff\u200b\u200e\u200f\x1a\x1f":
        if mark in text:
            text = text.replace(mark, "")
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    # With nothing else around it, "+---+" is five outcomes.
    decorated = _DECORATION.search(text[:4096]) and re.search(r"[^-+\s]", text)
    return _DECORATION.sub("", text) if decorated else text
