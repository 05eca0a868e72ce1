"""Find how deep each paragraph lies among lists, and the clause number to cite it by."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from treewise.reading.blocks import Paragraph
from treewise.reading.numbering import Marker, find_marker

_UNRANKED = 100  # the level of a heading that its file does not rank
_LEAST_INDENT = 2  # columns
# A number that stays in its heading's text: "Article IV", "§ 4 Fees".
_NAMED_NUMBER = re.compile(r"(?i:section|article|clause|§) ?(\d+(?:\.\d+)*|[IVX]+)\b")


class _Clause(NamedTuple):
    """A heading or an item that later paragraphs may lie in.

    Attributes:
        rank: A heading's level, or the number of the format's own lists around an item.
        outlasts_its_list: The unnumbered paragraphs after it belong to it.
    """

    number: str | None
    marker: Marker | None
    rank: int
    outlasts_its_list: bool = False

    @property
    def style(self) -> str | None:
        return self.marker and self.marker.style


def number_clauses(paragraphs: Sequence[Paragraph]) -> None:
    """Set the `depth`, `nesting` and `clause` of each."""
    headings: list[_Clause] = []
    items: list[_Clause] = []
    for paragraph, is_continued in zip(paragraphs, _are_continued(paragraphs), strict=True):
        block, marker = paragraph.block, paragraph.marker
        if block.footnote or block.in_margin:
            paragraph.depth = max(block.depth, bool(marker))
            continue
        if paragraph.kind == "heading" and not block.is_tabular:
            _open_heading(headings, paragraph)
            items.clear()
        elif marker:
            rank = max(block.depth, 1)
            if headings and _follows_heading(marker, headings[-1], items):
                headings.pop()
            while items and not _lies_inside(marker, rank, items):
                items.pop()
            number = _compose(_innermost_number(headings, items), marker)
            items.append(_Clause(number, marker, rank, is_continued or marker.is_complete))
            paragraph.depth, paragraph.nesting = len(items), len(items) - 1
        elif paragraph.start < paragraph.end:
            n_open = len(items)
            while items and not _holds(items[-1], paragraph):
                items.pop()
            is_inside = bool(items) and len(items) == n_open and _is_set_in(items[-1], paragraph)
            paragraph.nesting = None if block.indent is None else int(is_inside)
            paragraph.depth = block.depth and max(len(items), block.depth)
        paragraph.clause = _innermost_number(headings, items)


def _are_continued(paragraphs: Sequence[Paragraph]) -> Iterator[bool]:
    """For each, whether the next number in its style goes on with its list."""
    upcoming: dict[str, Marker] = {}
    found = []
    for marker in (paragraph.marker for paragraph in reversed(paragraphs)):
        following = marker and upcoming.get(marker.style)
        found.append(bool(following and not following.is_bullet and not following.is_first))
        if marker:
            upcoming[marker.style] = marker
    return reversed(found)


def _innermost_number(headings: list[_Clause], items: list[_Clause]) -> str | None:
    return next((clauses[-1].number for clauses in (items, headings) if clauses), None)


def _compose(outer: str | None, marker: Marker | None) -> str | None:
    """Under "7", "1." is "7.1", and "(b)" or "b." is "7(b)"."""
    if marker is None or marker.is_bullet:
        return outer
    if marker.is_complete:
        return marker.number
    if "(" in marker.text or marker.number.islower():
        return f"{outer or ''}({marker.number})"
    return f"{outer}.{marker.number}" if outer else marker.number


def _open_heading(headings: list[_Clause], heading: Paragraph) -> None:
    marker, rank = heading.marker or find_marker(heading.plain), heading.block.level or _UNRANKED
    # With no ranks, a heading lies under another only if their numbers differ in style.
    is_subheading = rank == _UNRANKED and marker is not None
    while headings and headings[-1].rank >= rank:
        if is_subheading and marker and all(each.style != marker.style for each in headings):
            break
        headings.pop()
    named = _NAMED_NUMBER.match(heading.plain)
    number = named[1] if named else _compose(_innermost_number(headings, []), marker)
    headings.append(_Clause(number, marker, rank))


def _is_set_in(item: _Clause, paragraph: Paragraph) -> bool:
    """Whether an unnumbered paragraph is laid out as part of an item."""
    indent = item.marker.indent if item.marker else 0
    return item.rank <= paragraph.block.depth or paragraph.indent >= indent + _LEAST_INDENT


def _holds(item: _Clause, paragraph: Paragraph) -> bool:
    return _is_set_in(item, paragraph) or (item.outlasts_its_list and not paragraph.block.depth)


def _follows_heading(marker: Marker, heading: _Clause, items: list[_Clause]) -> bool:
    """Of the clauses in one series, only some may look like headings."""
    is_next = marker.style == heading.style and not marker.is_first
    return is_next and heading.rank == _UNRANKED and all(x.style != marker.style for x in items)


def _lies_inside(marker: Marker, rank: int, items: list[_Clause]) -> bool:
    """Whether a new item is under the last of the open items."""
    last = items[-1]
    assert last.marker is not None
    if marker.is_dotted:  # 7.1.2 is under 7.1, and not under 7.1.1 or (a)
        if last.marker.is_dotted:
            return marker.style != last.style and marker.style.startswith(last.marker.style)
        return len(items) == 1 and last.marker.may_head_a_section
    if last.marker.is_dotted:
        is_top = marker.style == "1." or any(each.style == marker.style for each in items)
        return marker.is_first or not is_top
    if rank != last.rank:
        return rank > last.rank
    if _is_indented(marker, last.marker) and (marker.is_bullet or marker.is_first):
        return True
    # A clause's first line may be indented further than the list under it.
    is_clause = len(items) == 1 and not last.marker.is_bullet and not marker.is_bullet
    if _is_indented(last.marker, marker) and not is_clause:
        return False
    # With nothing else to go by, a style that is not open yet starts a list inside the list.
    return not any(each.rank == rank and each.style == marker.style for each in items)


def _is_indented(inner: Marker, outer: Marker) -> bool:
    """Numbers may be aligned at either end."""
    longer_by = len(inner.text) - len(outer.text)
    return inner.indent - outer.indent + min(longer_by, 0) >= _LEAST_INDENT
