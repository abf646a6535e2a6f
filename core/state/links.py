"""What fits in a link, and the rest as text for the browser's tab to keep."""

import base64
import hashlib
from collections.abc import Mapping
from compression import zstd
from urllib.parse import quote_plus

from .. import limits
from .saved import Saved

_ROWS = ("data", "added", "other")


def _length(text: str) -> int:
    return len(text) if len(text) > limits.ADDRESS_LENGTH else len(quote_plus(text))


def too_long(settings: Mapping[str, str]) -> list[str]:
    """The names to leave out of a link. Added observations never go without the data that they were added to."""
    lengths = {name: _length(text) for name, text in settings.items()}
    omitted = {name for name in _ROWS if lengths.get(name, 0) > limits.LINK_LENGTH}
    while sum(length for name, length in lengths.items() if name not in omitted) > limits.ADDRESS_LENGTH:
        omitted.add(max(lengths.keys() - omitted, key=lengths.__getitem__))
    return sorted(omitted | {"data"} if "added" in omitted else omitted)


def packed(rest: Saved) -> str:
    """Empty if a tab has no room for it."""
    text = base64.b64encode(zstd.compress(rest.write())).decode()
    return text if len(text) <= limits.KEPT_LENGTH else ""


def receipt(text: str) -> str:
    """Goes in the address, so that a tab's data are never taken for those of another link."""
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=8).hexdigest() if text else ""


def unpacked(text: str, wanted: str) -> Saved | None:
    if not wanted or receipt(text) != wanted:
        return None
    try:
        return Saved.read(zstd.ZstdDecompressor().decompress(base64.b64decode(text), limits.SAVED_BYTES))
    except ValueError, zstd.ZstdError:
        return None
