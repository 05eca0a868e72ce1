"""Join a page's words into lines, and give each link, form field and picture its place in them."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from treewise.reading.numbering import is_marker
from treewise.reading.pdf.drawing import Box
from treewise.reading.pdf.pages import Page, Word
from treewise.reading.statement import TICKED, UNTICKED

# Distances are in ems.
_SPACE = 0.15
_CELL_GAP = 0.45  # where the file writes its spaces, and has none here
_WIDE_GAP = 0.7
_SURE_GAP = 4.0
_SMALLER = 0.9
_NEARBY = 6  # lines


@dataclass(eq=False)
class Line:
    """Words side by side, up to a gap that sets cells or columns apart."""

    words: list[Word]
    baseline: float
    size: float
    number: int = 0  # in the document

    @property
    def left(self) -> float:
        return self.words[0].left

    @property
    def right(self) -> float:
        return self.words[-1].right

    @property
    def text(self) -> str:
        return "".join(" " * word.is_spaced + word.text for word in self.words).strip()

    @property
    def is_bold(self) -> bool:
        return {w.style.is_bold for w in self.words if any(map(str.isalpha, w.text))} == {True}

    def is_beside(self, other: "Line") -> bool:
        return abs(self.baseline - other.baseline) < 0.5 * max(self.size, other.size)


def usual_size(words: Iterable[Word]) -> float:
    sizes = Counter[float]()
    for word in words:
        sizes[word.size] += len(word.text)
    return max(sizes, key=sizes.__getitem__, default=10.0)


def find_lines(page: Page) -> list[Line]:
    """In the order in which the file draws them."""
    has_spaces = 2 * sum(word.is_spaced for word in page.words) > len(page.words)
    runs = [(words, _gaps(words)) for words in _runs(page.words)]
    cuts = [_wide_gaps(words, gaps, has_spaces=has_spaces) for words, gaps in runs]
    # The edges of each line of running text, which a justified one shares however loose it is.
    edges = [
        None if at or len(words) < 3 else _edges(words)
        for (words, _), at in zip(runs, cuts, strict=True)
    ]
    lines: list[Line] = []
    for number, (words, gaps) in enumerate(runs):
        # A full cell nearly touches the next, which still lines up with those in nearby rows.
        near = range(max(0, number - _NEARBY), min(len(runs), number + _NEARBY + 1))
        columns = {round(runs[n][0][at].left) for n in near for at in (0, *cuts[n])}
        starts = set(cuts[number])
        for at, (word, gap) in enumerate(zip(words[1:], gaps, strict=True), start=1):
            is_odd = gap > (_SPACE if has_spaces and not word.is_spaced else _WIDE_GAP)
            if is_odd and round(word.left) in columns:
                starts.add(at)
            word.is_spaced |= gap > _SPACE
        is_even = bool(starts) and max(gaps) - min(gap for gap in gaps if gap > _SPACE) < 0.1
        if is_even and any(edges[n] == _edges(words) for n in near if n != number):
            starts.clear()
        for start, end in pairwise([0, *sorted(starts), len(words)]):
            line = _line(words[start:end])
            if lines and _hangs_before(lines[-1], line):
                line.words[0].is_spaced = True
                line.words[:0] = lines.pop().words
            lines.append(line)
    _Placer(lines).place_all(page)
    return lines


def _runs(words: list[Word]) -> Iterator[list[Word]]:
    """Words that follow each other at one height, give or take a superscript."""
    run: list[Word] = []
    for word in words:
        if run:
            last = run[-1]
            size = max(word.size, last.size)
            shift, gap = abs(word.baseline - last.baseline) / size, (word.left - last.right) / size
            if (
                shift > 0.65
                or gap < -1
                or (shift > 0.2 and gap > _WIDE_GAP and word.size == last.size)
            ):
                yield run
                run = []
        run.append(word)
    if run:
        yield run


def _edges(words: list[Word]) -> tuple[int, int]:
    return round(words[0].left / 2), round(words[-1].right / 2)


def _gaps(words: list[Word]) -> list[float]:
    return [(b.left - a.right) / max(a.size, b.size) for a, b in pairwise(words)]


def _wide_gaps(words: list[Word], gaps: list[float], *, has_spaces: bool) -> list[int]:
    """The words that follow one. Justified text has wide spaces too, but all of them alike."""
    spaces = [gap for gap in gaps if gap > _SPACE]
    widest = min(_SURE_GAP, max(_WIDE_GAP, 2.3 * min(spaces))) if len(spaces) > 1 else _WIDE_GAP
    return [
        at
        for at, gap in enumerate(gaps, start=1)
        if gap > widest or (has_spaces and not words[at].is_spaced and gap > _CELL_GAP)
    ]


def _line(words: list[Word]) -> Line:
    main = max(words, key=lambda word: (word.size, len(word.text)))
    for word in words:
        rise = (main.baseline - word.baseline) / main.size
        if word.size < _SMALLER * main.size and abs(rise) > 0.07:
            word.style = word.style._replace(script="raised" if rise > 0 else "lowered")
    return Line(words, main.baseline, main.size)


def _hangs_before(marker: Line, line: Line) -> bool:
    """A bullet, a tick box or a clause's number is not a column."""
    text = marker.text if len(marker.words) == 1 else ""
    is_mark = text in (TICKED, UNTICKED, "☑", "o") or is_marker(text)
    return is_mark and text != "-" and marker.is_beside(line) and marker.right <= line.left


class _Placer:
    def __init__(self, lines: list[Line]) -> None:
        self._lines = lines
        self._by_height = sorted(lines, key=lambda line: line.baseline)
        self._heights = [line.baseline for line in self._by_height]

    def place_all(self, page: Page) -> None:
        self._place_marks(page)
        for box, address in page.links:
            self._place_link(box, address)
        for box, name, value in page.fields:
            self._place_field(box, name, value)
        for box, kind, content in page.literals:
            if content:
                self._word_before(box).asides.append((kind, content))

    def _place_marks(self, page: Page) -> None:
        """A drawn box is ticked if it is filled, or if anything else is drawn in it."""
        before: dict[Line, list[tuple[Box, str]]] = {}
        for box, mark in page.marks:
            after = [x for x in self._across(box) if 0 <= x.left - box.right < 2 * x.size]
            for line in after[:1]:
                before.setdefault(line, []).append((box, mark))
        fielded = {line for box, _, _ in page.fields for line in self._across(box)}
        for line, found in before.items():
            marks = {mark for _, mark in found}
            if marks.isdisjoint((TICKED, UNTICKED)):
                if bullet := max(marks):
                    self._insert(line, bullet, found[0][0])
            elif line not in fielded:  # where the box is only the frame of a field
                self._insert(line, UNTICKED if marks == {UNTICKED} else TICKED, found[0][0])

    def _across(self, box: Box) -> list[Line]:
        """The lines whose letters are at the box's height."""
        first, last = (bisect_left(self._heights, y) for y in (box.top, box.bottom + 20))
        lines = self._by_height[first:last]
        return [x for x in lines if box.top - 2 <= x.baseline - 0.3 * x.size <= box.bottom + 2]

    def _insert(self, line: Line, text: str, box: Box) -> None:
        at = sum(word.left < box.left for word in line.words)
        for following in line.words[at : at + 1]:
            following.is_spaced = True
        word = Word(text, box.left, box.right, line.baseline, line.size, is_spaced=True)
        line.words.insert(at, word)

    def _place_field(self, box: Box, name: str, value: str) -> None:
        """A tick box goes with the label after it, and any other field with the one before."""
        if not value:
            return
        across = self._across(box)
        before = sorted((x for x in across if x.left < box.left), key=lambda x: -x.left)
        after = sorted((x for x in across if x.left >= box.left), key=lambda x: x.left)
        if labels := after + before if value in (TICKED, UNTICKED) else before:
            self._insert(labels[0], value, box)
        else:
            self._add_line(f"{name}: {value}" if name else value, box)

    def _add_line(self, text: str, box: Box) -> None:
        word = Word(text, box.left, box.right, box.bottom, 10)
        self._lines.append(Line([word], word.baseline, word.size))

    def _place_link(self, box: Box, address: str) -> None:
        words = (word for line in self._across(box) for word in line.words)
        shown = [word for word in words if word.left < box.right - 2 and word.right > box.left + 2]
        if not shown or any(word.link not in (None, address) for word in shown):
            self._word_before(box).asides.append(("link", address))
            return
        for word in shown:
            word.link = address

    def _word_before(self, box: Box) -> Word:
        """The last word of the line beside the box, or else of the line above it."""
        above = bisect_left(self._heights, box.top)
        lines = self._across(box) or self._by_height[max(above - 1, 0) : above]
        if lines:
            return min(lines, key=lambda line: abs(line.left - box.left)).words[-1]
        word = Word("", box.left, box.right, box.top, 10)
        self._lines.insert(0, Line([word], word.baseline, word.size))
        return word
