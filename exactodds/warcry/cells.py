"""A roster's values as people and spreadsheets write them."""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache

from exactodds.errors import ExactOddsError
from exactodds.text import words
from exactodds.warcry.attack import Damage

_WHOLE = r"\+?([0-9]{1,4})(?:[.,]0{1,2})?"
# A cell that was saved in the scientific format: 3E+00, 1,20E+01.
_SCIENTIFIC = re.compile(r"[0-9](?:[.,][0-9]{1,18})?[eE]\+?0{0,2}[0-3]")
# A figure typed on an East Asian keyboard.
_FULL_WIDTH = re.compile(r"[\uff0d-\uff19/-]+")
_DATE = re.compile(
    r"[0-9]{1,4}[-/.][0-9]{1,2}[-/.][0-9]{0,4}([ T].*)?"  # 2026-02-04, 2/4/26
    r"|[0-9]{1,2}[-/. ]+[^\W\d]{3,}.*|[^\W\d]{3,}\.?[-/ ][0-9]{1,4}.*"  # 4-Feb, Feb-04
    r"|0[0-9][-/.][0-9]{1,2}|[0-9]{1,2}[-/.]0[0-9]"  # 02/04
    r"|[3-6][0-9]{4}([.,]0+)?"  # a day's serial number
)


def tidy(value: object) -> str:
    """Without the quotes by which a cell is forced to be text, or spaces that cannot be seen."""
    text = "" if value is None else unicodedata.normalize("NFC", str(value))
    if _FULL_WIDTH.fullmatch(text):
        return unicodedata.normalize("NFKC", text)
    if text.isalnum():
        return text
    text = " ".join(re.sub("[\u200b\ufeff]", "", text).split())
    forced = re.fullmatch(r'="(.*)"|\'([0-9].*)', text)
    return forced[1] or forced[2] or "" if forced else text


def _bad(text: str, wanted: str, *, may_be_date: bool = False) -> ExactOddsError:
    if not text:
        return ExactOddsError(f"is empty. Type {wanted}.")
    if may_be_date and _DATE.fullmatch(text):
        return ExactOddsError(
            f"{words.quote(text)} looks like a date, which a spreadsheet makes of {wanted}. "
            "Format the column as text and type it again."
        )
    return ExactOddsError(f"{words.quote(text)} cannot be read. Type {wanted}.")


def _written_out(text: str) -> str:
    if not _SCIENTIFIC.fullmatch(text):
        return text
    number = Decimal(text.replace(",", "."))
    return str(int(number)) if number == int(number) else text


@lru_cache
def whole(text: str) -> int:
    match = re.fullmatch(_WHOLE, _written_out(text))
    if not match or int(match[1]) < 1:
        raise _bad(text, "a whole number from 1 to 9999")
    return int(match[1])


@lru_cache
def damage(text: str) -> Damage:
    match = re.fullmatch(r"([1-9][0-9]{0,3}) ?[/\u2044] ?([1-9][0-9]{0,3})", text)
    if not match:
        raise _bad(text, "hit/critical damage such as 2/4", may_be_date=True)
    return Damage(int(match[1]), int(match[2]))


@lru_cache
def reach(text: str) -> int:
    """The maximum range, from `1`, `2"` or `3-15`."""
    inches = re.sub(r"\s*(\"|''|″|inch(es)?|in)", "", words.straighten(_written_out(text)).lower())
    match = re.fullmatch(rf"(?:([0-9]{{1,2}}) ?(?:-|–|to) ?)?{_WHOLE}", inches)
    if not match or _DATE.fullmatch(inches) or int(match[2]) < max(1, int(match[1] or 0)):
        raise _bad(text, "a range such as 1 or 3-15", may_be_date=True)
    return int(match[2])
