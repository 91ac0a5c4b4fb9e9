"""A roll as it is pasted from a chat box, a macro or a stat block, turned into plain notation.

Only what cannot change the odds is dropped, and each piece is recorded. Anything else is left for
the parser to refuse.
"""

import re
from collections.abc import Collection
from fractions import Fraction

from msgspec import Struct, field

from exactodds.core.numerals import brief
from exactodds.errors import ExactOddsError
from exactodds.notation.syntax import FUNCTIONS, KEYWORDS
from exactodds.text import words

# What people write between a roll and its target, as a pattern.
TARGET_WORDS = "vs|versus|against|dc"

# A word for advantage or disadvantage, as a pattern.
ADVANTAGE = r"(?:with\s+)?(?:adv(?:antage)?|dis(?:adv(?:antage)?)?)\b"

# Damage types and units. A word is added here only if no game uses it to change a roll.
_DAMAGE_WORDS = """acid bleed bludgeoning cold electricity fire lightning mental necrotic piercing
poison psychic radiant slashing sonic spirit thunder vitality void damage dmg"""
_MEASURES = ("cp sp ep gp pp", "feet miles", "rounds minutes hours days weeks years")
_HARMLESS = " ".join([_DAMAGE_WORDS, *_MEASURES, "healing hp gold ft"])
# What each word measures in. Amounts in different units cannot be added.
_UNITS = {
    **{unit: unit for unit in [*" ".join(_MEASURES).split(), "healing", "to hit"]},
    **dict.fromkeys(_DAMAGE_WORDS.split(), "damage"),
    "gold": "gp",
    "ft": "feet",
}
# Alone, "force" is one of Genesys's dice.
_PHRASES = [r"force\s+damage", r"(?:temporary\s+)?hit\s+points", r"points\s+of", r"to\s+hit"]
# Patterns that few rolls need are left as text, as compiling them would slow every command.
_DESCRIPTION = rf"(?i)(?<=\S)(?:\s+(?:{'|'.join(_PHRASES + _HARMLESS.split())})\b)+"

# Numbered dice, common modifiers and signs. No step below would change such a text.
_ALREADY_PLAIN = re.compile(r"(?:[-+*<>= 0-9]|(?<=[0-9!])!|[dk][hl]|d|r[or]|c[sf])*")
_DIE = re.compile(r"(?i)(?<!\w)[0-9]*(?:d\s*\{|d[0-9%(]|df\b|w[0-9])")
_COMMAND = re.compile(
    r"(?i)\s*(?:[/!.](?:(?:gm|g|blind|b|self|s|public|p)?r(?:oll)?|damage|heal(?:ing)?)(?=[\s0-9])"
    r"|/w\s+gm\b|hit:)"
)
_INLINE = re.compile(r"(?i)\[\[|@damage\[")
_DAMAGE = re.compile(r"(?i)@damage|\[\[\s*/(?:damage|heal)")
# What Foundry's damage links add for display: "average" prints it beside the roll.
_DAMAGE_OPTION = (
    r"(?i)\|(?:options|traits):[^\[\]]*|(?<=\s)(?:type=[a-z|/]+|average|force|temp)(?=[\s\]])"
)
_MACRO = r"#[0-9]*[^\W\d][-\w]*"
_CAPTION = r"\{[^{}]*\}"
_LABEL = re.compile(r"\[[^\[\]]*\]")
_VARIABLE = re.compile(
    r"@\{(?P<attribute>[^{}]*\w)\}"
    r"|\?\{(?P<prompt>[^{}|]+)(?:\|(?:[^{}|,]*,)?[-+0-9 ]*)*\}"
    r"|@(?P<path>\w+(?:\.\w+|-(?![dD][0-9])[^\W\d]\w*)*)"
)
_TERM = r"(?:[0-9]{0,9}d)?[0-9]{1,9}"
_AVERAGE = rf"(?i)(?<![^\s(+])([0-9]{{1,9}})\s+\(\s*({_TERM}(?:\s*[-+]\s*{_TERM})*)\s*\)(?![\w{{])"
_GERMAN_DIE = re.compile(r"(?i)(?<!\w)([0-9]+|(?=w(?:[3468]|1[02]|20|100)\b))(w[0-9]\w*)")
_BARE_ROLL = r"(?i)\s*(?:[-0-9(]|d[0-9%f(]|(?=d?\{))(?:[^\[\]{}]|\{[^{}]*\})*"
_QUOTED = re.compile(r"""\s*(['"`])((?:(?!\1).|(?<=\w)'(?=\w))*)\1\s*""", re.DOTALL)


class Pasted(Struct):
    """`variables` holds the name that each placeholder became, and the placeholder as written.

    `macro` is a comment that on Roll20 would call a macro, such as `#bless`.
    """

    text: str = ""
    ignored: list[str] = field(default_factory=list)
    variables: dict[str, str] = field(default_factory=dict)
    from_chat: bool = False
    macro: str = ""

    @property
    def remark(self) -> str:
        """The end of a "Read as" line."""
        pieces = (words.quote(words.printable(" ".join(each.split()))) for each in self.ignored)
        return f"; ignoring {words.listing(dict.fromkeys(pieces))}" if self.ignored else ""


def unquoted(text: str) -> str:
    """Without the quotation marks around it, which cmd.exe passes on if they are single."""
    match = _QUOTED.fullmatch(words.straighten(text))
    return text[match.start(2) : match.end(2)] if match else text


def looks_like_a_roll(text: str) -> bool:
    return bool(_DIE.search(text) or _COMMAND.match(f"{text} ") or re.match(r"[0-9(\[{@]", text))


def opens_with_a_call(text: str) -> bool:
    """Whether the text starts as an AnyDice function of dice does: `[highest 1 of 2d20]`."""
    call = re.match(r"\[\s*[^\W\d][^\]]*", text)
    return bool(call and _DIE.search(call[0]))


def advice_on(word: str) -> str:
    """What to do about a word after a roll that was not ignored."""
    if re.match(ADVANTAGE, word):
        return "For advantage write 2d20kh1, and for disadvantage 2d20kl1."
    if re.match(rf"({TARGET_WORDS})\b", word):
        return "To reach a target, write >=, as in d20 + 5 >= 15."
    if re.fullmatch(r"(k[hl]|[dp][hl]|r[oar]|c[sf]|m[ia]|[ke])[0-9]+", word):
        return "A modifier must touch its dice, with no bracket or space between, as in 4d6kh3."
    return "If the word does not change the roll, put # before it."


def split_label(option: str) -> tuple[str, str]:
    """`axe: d12 # note: heavy` as its label and its roll. Without a label, the first is empty."""
    option = unquoted(option)
    colon, depth = -1, 0
    for place, character in enumerate(option):
        if character in "[{":
            depth += 1
        elif character in "]}":
            depth = max(0, depth - 1)
        elif character == ":" and not depth:
            colon = place
        elif character == "#" and not depth and _DIE.search(option, colon + 1, place):
            break
    # A label may hold anything, as in `d12 #2: d12 + 1`, if a bare roll follows it.
    last = option.rfind(":")
    if depth or re.compile(_BARE_ROLL).fullmatch(option, last + 1):
        colon = last
    return option[: max(colon, 0)], option[colon + 1 :]


def plain(text: str, names: Collection[str]) -> Pasted:
    """`names` are the variables and dice that have a meaning here, and so are left alone."""
    if _ALREADY_PLAIN.fullmatch(text):
        return Pasted(text.strip())
    pasted = Pasted()
    text = _without_markup(text, pasted).strip()
    names = words.Index([*names, *re.findall(r"let\s+(\w+)", words.lower(text))])
    if not any(re.match("w[0-9]", words.fold(name)) for name in names):
        text = _GERMAN_DIE.sub(lambda match: f"{match[1]}d{match[2][1:]}", text)
    if _DIE.search(text):
        text = _without_prose(text, names, pasted)
    pasted.text = text
    _check_units(pasted)
    return pasted


def _check_units(pasted: Pasted) -> None:
    """Refuse `2d6 gp + 3d6 sp`, but not a product of two measures, as `d6 fire x d4 rounds`."""
    units: dict[str, None] = {}
    for piece in pasted.ignored:
        said = " ".join(piece.lower().split())
        # A label may hold any words, so it gives a unit only by being a coin, distance or time.
        if said.startswith("[") and _UNITS.get(said[1:-1]) in " ".join(_MEASURES).split():
            units[_UNITS[said[1:-1]]] = None
        elif re.compile(_DESCRIPTION).fullmatch(f"1 {said}", 1):
            units |= {_UNITS[w]: None for w in re.findall(r"to hit|\w+", said) if w in _UNITS}
    outside = re.sub(r"\([^()]*\)", "", pasted.text)
    is_product = "*" in outside and not re.search("[-+<>=]", outside)
    are_alike = any(len(units.keys() & measure.split()) > 1 for measure in _MEASURES)
    if len(units) > 1 and (are_alike or not is_product):
        raise ExactOddsError(
            f"This roll mixes {words.listing(map(words.quote, units))}, which do not add up.",
            "Ask about each alone, or write it in one unit: with 10 sp to the gp, 2d6 gp + 3d6 "
            "sp is 2d6 + 3d6 / 10.",
        )


class _Inline(Struct):
    """An inline roll that is still open: what closes it, in the macro and in the notation."""

    end: str
    bracket: str
    is_damage: bool
    is_foundrys: bool


def _without_markup(text: str, pasted: Pasted) -> str:
    """Chat commands, inline rolls, labels, comments and placeholders, from left to right.

    `/r [[d4]]d8[fire] + @mod # smite` becomes `(d4)d8 + (mod)`.
    """
    out: list[str] = []
    inlines: list[_Inline] = []
    place, braces = _after_command(text, 0, pasted), 0
    while place < len(text):
        if match := _INLINE.match(text, place):
            # An inline roll is a total, whose dice must not join the pool of a group around it.
            out.append("(1 of (" if braces else "(")
            ends = ("]]" if match[0] == "[[" else "]", "))" if braces else ")")
            is_foundrys = match[0] != "[[" or bool(_COMMAND.match(text, match.end()))
            inlines.append(_Inline(*ends, bool(_DAMAGE.match(text, place)), is_foundrys))
            pasted.from_chat = True
            place = _after_command(text, match.end(), pasted)
        elif inlines and text.startswith(inlines[-1].end, place):
            closed = inlines.pop()
            out.append(closed.bracket)
            place += len(closed.end)
            if match := re.compile(_CAPTION).match(text, place):
                pasted.ignored.append(match[0])
                place = match.end()
        elif match := _VARIABLE.match(text, place):
            name, place = _variable_name(match), match.end()
            pasted.variables[name] = match[0]
            bracketed = out[-1:] == ["("] and text.startswith(")", place)
            out.append(name if bracketed else f"({name})")
        elif end := _end_of_remark(text, place, inlines[-1] if inlines else None):
            pasted.ignored.append(text[place:end])
            macro = re.compile(_MACRO).match(text, place, end)
            if macro and not any(inline.is_foundrys for inline in inlines):
                pasted.macro = macro[0]
            out.append(" " if text[end : end + 1].isalnum() else "")
            place = end
        else:
            braces += {"{": 1, "}": -1}.get(text[place], 0)
            out.append(text[place])
            place += 1
    return "".join(out)


def _after_command(text: str, place: int, pasted: Pasted) -> int:
    while match := _COMMAND.match(text, place):
        pasted.ignored.append(match[0])
        pasted.from_chat = True
        place = match.end()
    return place


def _end_of_remark(text: str, place: int, inline: _Inline | None) -> int | None:
    """Where the label, option or comment that starts here ends."""
    if inline and inline.is_damage and (match := re.compile(_DAMAGE_OPTION).match(text, place)):
        return match.end() if _ends_a_value(text, place) else None
    if match := _LABEL.match(text, place):
        # In `d20 + [bonus] + 2` it stands for a number that is missing, as in `2 + [explode d6]`.
        after = r"\s*(?:[-+*<>=)]|$)" if opens_with_a_call(match[0]) else r"\s*[-+]"
        is_blank = not _ends_a_value(text, place) and re.match(after, text[match.end() :])
        return None if is_blank else match.end()
    if text[place] != "#":
        return None
    # To some bots, `6#4d6` is six rolls.
    if _DIE.search(text, place, place + 12) and not _DIE.search(text, 0, place):
        return None
    end, stop = place, inline.end if inline else "\n"
    while end < len(text) and not text.startswith(stop, end):
        label = _LABEL.match(text, end)
        end = label.end() if label else end + 1
    return end


def _variable_name(match: re.Match[str]) -> str:
    written = match["attribute"] or match["prompt"] or match["path"]
    name = "_".join(re.findall(r"\w+", words.lower(written)))
    is_taken = name in (*KEYWORDS, *FUNCTIONS) or re.match(r"$|\d|d[0-9f]|w[0-9]", name)
    return f"at_{name}" if is_taken else name


def _ends_a_value(text: str, place: int) -> bool:
    """Whether what comes before this place is a number, dice or a name, not an operator."""
    before = text[:place].rstrip()[-20:].lower()
    word = re.split(r"[^a-z_]", before)[-1]
    return bool(re.search(r"([\w)\]}!]|d%)$", before)) and word not in KEYWORDS


def _without_prose(text: str, names: words.Index, pasted: Pasted) -> str:
    """A rulebook's words and signs: `7 (2d6) fire damage plus 1d4 x 10.`"""

    def is_spare(match: re.Match[str]) -> bool:
        known = any(words.find(word, names) for word in match[0].split())
        return not known and _ends_a_value(match.string, match.start())

    def sign(match: re.Match[str]) -> str:
        signs = {"x": "*", "plus": "+", "minus": "-"}
        return signs[match[0].lower()] if is_spare(match) else match[0]

    def description(match: re.Match[str]) -> str:
        # Before more dice, the words may be anything: `2 fire d6`.
        after = match.string[match.end() :].lstrip()
        if not is_spare(match) or _DIE.match(after):
            return match[0]
        pasted.ignored.append(match[0])
        return ""

    def average(match: re.Match[str]) -> str:
        if _ends_a_value(match.string, match.start()) or not _DIE.search(match[2]):
            return match[0]
        _check_average(int(match[1]), match[2])
        pasted.ignored.append(match[1])
        return f"({match[2]})"

    text = re.sub(r"(?ai)(?<=[\s)])(?:x|plus|minus)(?=\s)", sign, text.removesuffix("."))
    return re.sub(_DESCRIPTION, description, re.sub(_AVERAGE, average, text))


def _check_average(stated: int, roll: str) -> None:
    mean = Fraction(0)
    for sign, count, die, number in re.findall(r"(-?)\s*(?:([0-9]*)(d))?([0-9]+)", roll.lower()):
        term = Fraction(int(count or 1) * (int(number) + 1), 2) if die else Fraction(number)
        mean += -term if sign else term
    if abs(stated - mean) >= 1:
        roll = words.shorten(words.printable(roll))
        raise ExactOddsError(
            f"{stated} is not the average of {roll}, which is {brief(mean)}.",
            f"For the roll alone, write {roll}; to multiply, write {stated} * ({roll}).",
        )
