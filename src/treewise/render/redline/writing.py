"""Write the redline, with a comment for each change."""

import io
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from docx.document import Document

from treewise.findings import AlignedSentence, Change, Diff, Span
from treewise.render.diff import diff_remainder, elsewhere, label, shown_span, summary
from treewise.render.findings import citation
from treewise.render.redline.runs import (
    DELETED,
    INSERTED,
    PARAGRAPH,
    Element,
    element,
    joined,
    pieces,
    runs_by_offset,
)
from treewise.render.redline.tracking import AUTHOR, Tracker
from treewise.render.redline.versions import Version, as_text, opened, typed

_RETYPED = "The Word files' formatting could not be kept, so this is their text as it was read."


class _Place(NamedTuple):
    """`stretch` is None if the paragraph does not show the span as it was read."""

    paragraph: Element | None
    without: str
    stretch: range | None


def write_redline(diff: Diff, old: bytes | None, new: bytes | None) -> bytes:
    versions, notes = _opened(old, new), diff.notes
    if versions is None:
        versions = typed(diff.old_paragraphs), typed(diff.new_paragraphs)
        has_word = any((x or "").lower().endswith(".docx") for x in (diff.old_file, diff.new_file))
        notes = notes + [_RETYPED] * has_word
    document, tracker = versions[1].document, Tracker(versions[0].document, versions[1].document)
    tracker.track()
    present = list(document.element.body.iter(PARAGRAPH)) or [document.add_paragraph()._p]
    in_body, top = set(present), _Place(present[0], DELETED, None)

    def locate(span: Span, *, is_new: bool) -> _Place:
        paragraph = versions[is_new].paragraph_of(span)
        paragraph = tracker.merged.get(paragraph, paragraph)
        without = DELETED if is_new else INSERTED
        if paragraph is None or paragraph not in in_body:
            return _Place(None, without, None)
        paragraph = [paragraph, *paragraph.iterancestors(PARAGRAPH)][-1]  # out of a text box
        return _Place(paragraph, without, _find(span.plain, joined(pieces(paragraph, without))))

    _comment(document, top, [*summary(diff), f"The rest: {diff_remainder(diff)}", *notes])
    sentences: dict[int, list[AlignedSentence | Change]] = defaultdict(list)
    for sentence in diff.aligned:
        sentences[id(sentence.change)].append(sentence)
    for change in diff.changes:
        name = " · ".join(filter(None, (label(change).capitalize(), citation(shown_span(change)))))
        lines = [name, change.reason, *elsewhere(change)]
        # What the tracked text does not show, such as a link's target, is quoted.
        for each in sentences[id(change)] or [change, *change.repeats]:
            sides = [(x, is_new) for x, is_new in ((each.old, False), (each.new, True)) if x]
            if any(locate(span, is_new=is_new).stretch is None for span, is_new in sides):
                lines += [f"{'Now' if is_new else 'Was'}: {span.plain}" for span, is_new in sides]
        place = locate(shown_span(change), is_new=change.new is not None)
        _comment(document, top if place.paragraph is None else place, lines)
    document.save(content := io.BytesIO())
    return content.getvalue()


def _opened(old: bytes | None, new: bytes | None) -> tuple[Version, Version] | None:
    """None unless both are Word files of the usual dialect."""
    with suppress(Exception):  # python-docx refuses other files with errors of many types
        return (opened(old), opened(new)) if old and new else None
    return None


def _find(wanted: str, text: str) -> range | None:
    """Spaces and the marks of fields and notes do not count."""
    places = [at for at, character in enumerate(text) if character > " " and character != "\xa0"]
    letters = "".join(as_text(wanted).split())
    start = "".join(text[at] for at in places).find(letters) if letters else -1
    return range(places[start], places[start + len(letters) - 1] + 1) if start >= 0 else None


def _comment(document: Document, place: _Place, lines: Sequence[str]) -> None:
    """On the sentence or, failing that, on its paragraph."""
    number = document.comments.add_comment(as_text("\n".join(lines)), AUTHOR).comment_id
    start, end = element("commentRangeStart", id=number), element("commentRangeEnd", id=number)
    paragraph, without, stretch = place
    assert paragraph is not None
    if stretch:
        runs = runs_by_offset(pieces(paragraph, without), {stretch.start, stretch.stop})
        covered = [runs[at] for at in stretch if at in runs]
        _child_of(paragraph, covered[0]).addprevious(start)
        _child_of(paragraph, covered[-1]).addnext(end)
    else:
        paragraph.insert(paragraph.pPr is not None, start)
        paragraph.append(end)
    end.addnext(reference := element("r"))
    reference.append(element("commentReference", id=number))


def _child_of(paragraph: Element, run: Element) -> Element:
    return next(each for each in (run, *run.iterancestors()) if each.getparent() is paragraph)
