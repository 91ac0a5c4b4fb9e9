"""Notes that know what they cover, so that those of many results can be thinned out."""

from collections.abc import Iterable
from typing import Any

from exactodds.sentences import Sentence, say


class Note(Sentence):
    """A note on a topic. Of two notes on one topic, only the one that covers more is needed."""

    topic: str
    # How much the note covers: a set, or a number.
    covers: Any


def note(text: str, topic: str, covers: Any) -> Note:
    made = Note(text)
    made.parts, made.topic, made.covers = say(text).parts, topic, covers
    return made


def fewest(notes: Iterable[str]) -> list[str]:
    """Each note once, without those that another covers."""
    distinct = list(dict.fromkeys(notes))
    topical = [each for each in distinct if isinstance(each, Note)]
    covered = {
        each
        for each in topical
        if any(other.topic == each.topic and other.covers > each.covers for other in topical)
    }
    return [each for each in distinct if each not in covered]
