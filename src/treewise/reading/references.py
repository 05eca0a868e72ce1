"""Find what a reference such as "clause 2" points to, since renumbering can change that."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

_REFERENCE = re.compile(
    r"(?i)(?:\b(?:clause|section|paragraph|article|step|item|rule)s? |§ ?)"
    r"(\d++(?:\.\d++)*+)(?!\w| of (?!this\b|these\b))"
)
_NUMBER = re.compile(r"\d+(?:\.\d+)*")
_WORDS_SHOWN = 8


class References:
    def __init__(self, numbered: Iterable[tuple[str, str, bool]]) -> None:
        """Each numbered paragraph gives its marker, its text, and whether it is a heading."""
        self._targets: dict[tuple[str, bool], list[str]] = defaultdict(list)
        for marker, text, is_heading in numbered:
            if number := _NUMBER.search(marker):
                self._targets[number[0], is_heading].append(" ".join(text.split()[:_WORDS_SHOWN]))

    def targets_in(self, sentence: str) -> Iterator[str]:
        """How each paragraph that it names begins. A number that several lists use names none."""
        for number in dict.fromkeys(_REFERENCE.findall(sentence)):
            found = self._targets.get((number, True)) or self._targets.get((number, False), [])
            if len(found) == 1:
                yield f"(refers to) {found[0]}"
