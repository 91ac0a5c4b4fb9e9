"""A file's bytes as text, whichever editor or spreadsheet saved it."""

import math

from exactodds.errors import ExactOddsError

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
_NOT_TEXT = {
    b"PK\x03\x04": "a workbook or zip file",
    b"\xd0\xcf\x11\xe0": "an Office document",
    b"%PDF": "a PDF",
    b"{\\rtf": "rich text",
}


def decode(data: bytes) -> str:
    # charset_normalizer's tables are slow to load, and plain dice need no file.
    from charset_normalizer import from_bytes

    for start, kind in _NOT_TEXT.items():
        if data.startswith(start):
            raise ExactOddsError(f"is {kind}, not plain text.", "Save it as plain text or CSV.")
    # Tables and notation look like noise to the library, so no amount of noise rules a reading out.
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf)
    # UTF-8 wins if it fits: the library may prefer Windows-1252, and so turn −1 into âˆ’1.
    match = min(matches, key=lambda m: m.encoding != "utf_8" or "\0" in str(m), default=None)
    if match is None:
        raise ExactOddsError("is not text in UTF-8, UTF-16 or Windows-1252.", "Save it as UTF-8.")
    text = str(match)
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise ExactOddsError(f"line {line} holds a NUL character.", "Save it as plain UTF-8 text.")
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
