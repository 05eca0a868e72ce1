"""Mark in the new Word file how it differs from the old: paragraph by paragraph, word by word."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from datetime import UTC, datetime
from difflib import SequenceMatcher
from itertools import accumulate, count
from typing import NamedTuple

import regex
from docx.document import Document
from docx.opc.oxml import serialize_part_xml
from docx.oxml.ns import qn
from docx.oxml.parser import parse_xml

from treewise.render.redline.borrowing import Borrower, Part, part_of, related_parts
from treewise.render.redline.pairing import Pair, pair_up
from treewise.render.redline.runs import (
    CELL,
    DELETED,
    FIELD_END,
    FIELD_START,
    ID,
    INSERTED,
    OBJECT,
    PARAGRAPH,
    ROW,
    TABLE,
    TEXT,
    VALUE,
    Element,
    Piece,
    element,
    inside,
    joined,
    pieces,
    runs_by_offset,
)
from treewise.render.redline.versions import make_ready

AUTHOR = "treewise"

# A whole field, a word, a number or a sign, each with the spaces before it.
_FIELD = f"(?P<field>{FIELD_START}(?:[^{FIELD_START}{FIELD_END}]++|(?&field))*+{FIELD_END})"
_TOKEN = regex.compile(rf" *+(?:{_FIELD}|\w+(?:[.,'’]\w+)*|.)| +", regex.DOTALL)
_LONGEST_ISLAND = 2  # tokens that are kept between two longer changes, and so hard to read
_MARGINS = [
    f"{page}{x}" for page in ("", "first_page_", "even_page_") for x in ("header", "footer")
]
_MARK_PROPERTIES = qn("w:rPr"), qn("w:sectPr")


class _Token(NamedTuple):
    text: str
    objects: tuple[Element, ...]


class Tracker:
    """It takes the old document apart.

    Attributes:
        merged: For a paragraph of the old document, the one of the new that now holds its text.
    """

    def __init__(self, old: Document, new: Document) -> None:
        self.merged: dict[Element, Element] = {}
        self._old, self._new, self._borrower = old, new, Borrower(old, new)
        self._parts: tuple[Part, Part] = old.part, new.part
        self._same_objects: dict[Element, Element] = {}  # from the new to the old
        self._date = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        self._ids = count(1 << 30)  # clear of the file's bookmarks and comments

    def track(self) -> None:
        margins = {
            after.part: before.part
            for sections in zip(self._old.sections, self._new.sections, strict=False)
            for before, after in ([getattr(x, name) for x in sections] for name in _MARGINS)
            if not (before.is_linked_to_previous or after.is_linked_to_previous)
        }
        self._track_blocks(self._old.element.body, self._new.element.body)
        for after, before in margins.items():
            self._parts = before, after
            self._track_blocks(make_ready(deepcopy(before.element)), make_ready(after.element))
        for kind in ("footnote", "endnote"):
            self._track_notes(kind)
        for root in (self._new.element, self._new.styles.element, *(x.element for x in margins)):
            self._borrower.renumber_lists(root)

    def _track_notes(self, kind: str) -> None:
        """A note comes, goes or stays with its mark."""
        marks = list(self._new.element.iter(qn(f"w:{kind}Reference")))
        self._parts = old, new = part_of(self._old, f"{kind}s"), part_of(self._new, f"{kind}s")
        roots: list[Element] = [make_ready(parse_xml(x.blob)) if x else [] for x in self._parts]
        before, after = ({note.get(ID): note for note in root} for root in roots)
        names = (name for name in map(str, count(1)) if name not in after)
        for mark in marks:
            was = self._same_objects.get(mark, mark).get(ID)
            if next(mark.iterancestors(DELETED), None) is None:
                if mark in self._same_objects and was in before and mark.get(ID) in after:
                    self._track_blocks(deepcopy(before[was]), after[mark.get(ID)])
                elif mark.get(ID) in after and next(mark.iterancestors(INSERTED), None) is not None:
                    self._mark_whole(after[mark.get(ID)], "ins")
            elif new and was in before:
                roots[1].append(note := deepcopy(before[was]))
                self._borrower.borrow(note, old, new)
                self._mark_whole(note, "del")
                note.set(ID, next(names))
                mark.set(ID, note.get(ID))
            else:
                mark.getparent().remove(mark)
        if new:
            self._borrower.renumber_lists(roots[1])
            new._blob = serialize_part_xml(roots[1])

    def _track_blocks(self, old: Element, new: Element) -> None:
        """The paragraphs and tables of a body, a cell, a margin or a note."""
        before, after = (list(inside(each, PARAGRAPH, TABLE)) for each in (old, new))
        pairs = list(_paired(before, after))
        if before and after and before[-1].tag == after[-1].tag == PARAGRAPH:
            pairs = _with_the_last_paired(pairs, len(before) - 1, len(after) - 1)
        self._track_children(before, after, pairs, new)
        self._keep_the_last_mark(list(inside(new, PARAGRAPH, TABLE)))

    def _track_children(
        self, before: list[Element], after: list[Element], pairs: list[Pair], parent: Element
    ) -> None:
        previous = None
        for i, j in pairs:
            if i is not None and j is not None:
                self._track_pair(before[i], previous := after[j])
            elif j is not None:
                self._mark_whole(previous := after[j], "ins")
            elif i is not None:
                if previous is not None:
                    _outermost(previous, parent).addnext(before[i])
                elif after:
                    _outermost(after[0], parent, first=True).addprevious(before[i])
                else:
                    parent.insert(0, before[i])
                self._borrower.borrow(previous := before[i], *self._parts)
                self._mark_whole(previous, "del")

    def _track_pair(self, old: Element, new: Element) -> None:
        if new.tag == TABLE:
            before, after = list(inside(old, ROW)), list(inside(new, ROW))
            self._track_children(before, after, list(_paired(before, after)), new)
        elif new.tag == ROW:
            for cells in zip(inside(old, CELL), inside(new, CELL), strict=True):
                self._track_blocks(*cells)
        else:
            self.merged[old] = new
            self._borrower.note_same_list(old, new)
            self._track_words(old, new)
            if _role(old) != _role(new):
                self._borrower.borrow(was := _properties(old), *self._parts)
                self._track_properties(new, was, _properties(new))

    def _track_words(self, old: Element, new: Element) -> None:
        before, after = pieces(old), pieces(new)
        if joined(before) == joined(after) and OBJECT not in joined(after):
            return
        tokens = _tokens(before), _tokens(after)
        keys = [
            [(token.text, *(_identity(x, part) for x in token.objects)) for token in side]
            for side, part in zip(tokens, self._parts, strict=True)
        ]
        edits = _edits(*keys)
        kept = (_objects_kept(side, [x[n] for x in edits]) for n, side in enumerate(tokens))
        self._same_objects.update((now, was) for was, now in zip(*kept, strict=True))
        stretches = list(_in_characters(edits, *tokens))
        old_runs = runs_by_offset(
            before, {x for gone, _ in stretches for x in (gone.start, gone.stop)}
        )
        new_runs = runs_by_offset(
            after, {x for _, come in stretches for x in (come.start, come.stop)}
        )
        for gone, come in stretches:
            added = self._wrap([new_runs[at] for at in come if at in new_runs], "ins")
            if not gone:
                continue
            deletion = self._revision("del")
            deletion.extend(old_runs[at] for at in gone if at in old_runs)
            self._borrower.borrow(deletion, *self._parts)
            _as_deleted(deletion)
            if added:
                added[0].addprevious(deletion)
            elif come.start in new_runs:
                _outermost(new_runs[come.start], new, first=True).addprevious(deletion)
            else:
                new.append(deletion)

    def _mark_whole(self, block: Element, kind: str) -> None:
        if block.tag == ROW:
            block.get_or_add_trPr().append(self._revision(kind))
        if block.tag != PARAGRAPH:
            for each in inside(block, PARAGRAPH, ROW):
                self._mark_whole(each, kind)
            return
        runs = [piece.run for piece in pieces(block)]
        if kind == "del":  # links, controls and parts of longer fields would outlast their text
            block[:] = [*block.findall(qn("w:pPr")), *runs]
        for revision in self._wrap(runs, kind):
            if kind == "del":
                _as_deleted(revision)
        _mark_properties(block).insert(0, self._revision(kind))

    def _keep_the_last_mark(self, blocks: list[Element]) -> None:
        """Word never removes a last paragraph's mark, so the last that stays gives up its own."""
        kept = next((block for block in reversed(blocks) if _mark_revision(block) is None), None)
        if kept is None or kept is blocks[-1] or kept.tag == TABLE or kept.xpath("w:pPr/w:sectPr"):
            return
        last, revision = blocks[-1], _mark_revision(blocks[-1])
        if revision is None or kept.getparent() is not last.getparent():
            return
        _mark_properties(kept).insert(0, revision)
        was, now = (kept, last) if revision.tag == INSERTED else (last, kept)
        earlier = was.xpath("w:pPr/w:pPrChange/w:pPr") or [_properties(was)]
        self._track_properties(last, deepcopy(earlier[0]), _properties(now))

    def _track_properties(self, paragraph: Element, was: Element, now: Element) -> None:
        properties, change = paragraph.get_or_add_pPr(), self._revision("pPrChange")
        change.append(was)
        properties[:] = [*now, *(x for x in properties if x.tag in _MARK_PROPERTIES), change]

    def _wrap(self, runs: list[Element], kind: str) -> list[Element]:
        revisions: list[Element] = []
        for run in runs:
            if not revisions or run.getprevious() is not revisions[-1]:
                revisions.append(self._revision(kind))
                run.addprevious(revisions[-1])
            revisions[-1].append(run)
        return revisions

    def _revision(self, kind: str) -> Element:
        return element(kind, id=next(self._ids), author=AUTHOR, date=self._date)


def _paired(before: list[Element], after: list[Element]) -> Iterator[Pair]:
    """Only like is tracked against like: a row needs as many cells."""
    texts = (
        [" ".join(joined(pieces(x)) for x in block.iter(PARAGRAPH)) for block in side]
        for side in (before, after)
    )
    for i, j in pair_up(*texts):
        if i is None or j is None or _shape(before[i]) == _shape(after[j]):
            yield i, j
        else:
            yield from ((i, None), (None, j))


def _shape(block: Element) -> tuple[str, int]:
    return block.tag, len(list(inside(block, CELL))) if block.tag == ROW else 0


def _with_the_last_paired(pairs: list[Pair], i: int, j: int) -> list[Pair]:
    if (i, None) not in pairs or (None, j) not in pairs:
        return pairs
    return [*(pair for pair in pairs if pair not in ((i, None), (None, j))), (i, j)]


def _outermost(inner: Element, parent: Element, *, first: bool = False) -> Element:
    """The link or control that it ends, or starts if `first`; otherwise itself."""
    outer = inner
    while outer.getparent() is not parent:
        if any(not x.tag.endswith("Pr") for x in outer.itersiblings("{*}*", preceding=first)):
            return inner
        outer = outer.getparent()
    return outer


def _tokens(found: list[Piece]) -> list[_Token]:
    objects = (piece.run[-1] for piece in found if piece.text == OBJECT)
    texts = (match[0] for match in _TOKEN.finditer(joined(found)))
    return [_Token(x, tuple(next(objects) for _ in range(x.count(OBJECT)))) for x in texts]


def _objects_kept(tokens: list[_Token], edited: list[range]) -> list[Element]:
    lost = {number for each in edited for number in each}
    return [x for number, token in enumerate(tokens) if number not in lost for x in token.objects]


def _identity(content: Element, part: Part) -> tuple[object, ...]:
    """What tells a symbol, a picture or a text box from another."""
    found = (related for *_, related in related_parts(content, part))
    sources = (each.target_ref if each.is_external else each.target_part.blob for each in found)
    return content.tag, content.get(qn("w:char")), *sources, *(x.text for x in content.iter(TEXT))


def _edits(old: Sequence[object], new: Sequence[object]) -> list[tuple[range, range]]:
    edits: list[tuple[range, range]] = []
    for kind, i, i_end, j, j_end in SequenceMatcher(None, old, new).get_opcodes():
        if kind == "equal":
            continue
        while edits and (island := i - edits[-1][0].stop) <= _LONGEST_ISLAND:
            if island >= min(max(map(len, edits[-1])), max(i_end - i, j_end - j)):
                break
            i, j = (each.start for each in edits.pop())
        edits.append((range(i, i_end), range(j, j_end)))
    return edits


def _in_characters(
    edits: list[tuple[range, range]], old: list[_Token], new: list[_Token]
) -> Iterator[tuple[range, range]]:
    """The space before a word that is replaced stays."""
    before, after = ([0, *accumulate(len(token.text) for token in side)] for side in (old, new))
    for gone, come in edits:
        space = bool(gone and come and old[gone[0]].text[0] == new[come[0]].text[0] == " ")
        yield (
            range(before[gone.start] + space, before[gone.stop]),
            range(after[come.start] + space, after[come.stop]),
        )


def _as_deleted(revision: Element) -> None:
    for content in (content for run in revision for content in run):
        if content.tag in (TEXT, qn("w:instrText")):
            content.tag = qn("w:delText" if content.tag == TEXT else "w:delInstrText")


def _role(paragraph: Element) -> tuple[list[str], bool]:
    """Its style and its level in a list."""
    names = paragraph.xpath("w:pPr/w:pStyle/@w:val | w:pPr/w:numPr/w:ilvl/@w:val[. != '0']")
    return names, any(x.get(VALUE) != "0" for x in paragraph.xpath("w:pPr/w:numPr/w:numId"))


def _properties(paragraph: Element) -> Element:
    """A copy of its formatting."""
    others = (*_MARK_PROPERTIES, qn("w:pPrChange"))
    copy = element("pPr")
    copy.extend(deepcopy(x) for x in paragraph.xpath("w:pPr/*") if x.tag not in others)
    return copy


def _mark_properties(paragraph: Element) -> Element:
    properties = paragraph.get_or_add_pPr()
    if properties.find(qn("w:rPr")) is None:
        properties.insert_element_before(element("rPr"), "w:sectPr", "w:pPrChange")
    return properties.find(qn("w:rPr"))


def _mark_revision(block: Element) -> Element | None:
    found = block.xpath("w:pPr/w:rPr/*")
    return next((each for each in found if each.tag in (INSERTED, DELETED)), None)
