"""Bring what deleted text depends on from the old Word file into the new one."""

from copy import deepcopy
from typing import Any

from docx.document import Document
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.oxml.ns import nsmap, qn

from treewise.render.redline.runs import PARAGRAPH, ROW, VALUE, Element

Part = Any

_STYLES = qn("w:pStyle"), qn("w:rStyle"), qn("w:tblStyle"), qn("w:basedOn")
# These point to something that stays behind, or would clash with the new file's own.
_LEFT_BEHIND = (
    *("{*}bookmarkStart", "{*}bookmarkEnd", "{*}permStart", "{*}permEnd", "{*}sectPr"),
    *("{*}commentRangeStart", "{*}commentRangeEnd", "{*}commentReference"),
    *("{*}oMath", "{*}oMathPara", "{*}altChunk", "{*}dataBinding"),
)
_FIRST_PICTURE_ID = 1 << 30
_OLD = "old "  # before the name of a list, until it has one in the new file


def related_parts(content: Element, part: Part) -> list[tuple[Element, str, Any]]:
    """Each element and attribute that names a picture or an address, with its relationship."""
    return [
        (each, key, part.rels[name])
        for each in content.iter("{*}*")
        for key, name in each.items()
        if key.startswith(f"{{{nsmap['r']}}}") and name in part.rels
    ]


class Borrower:
    def __init__(self, old: Document, new: Document) -> None:
        self._old, self._new = old, new
        self._lists: dict[str, str] = {}
        self._n_pictures = 0
        taken = {part.partname for part in new.part.package.iter_parts()}
        for part in old.part.package.iter_parts():
            while part.partname in taken:
                part.partname = PackURI(f"{part.partname.baseURI}/old{part.partname.filename}")

    def borrow(self, content: Element, old: Part, new: Part) -> None:
        for each in list(content.iter(*_LEFT_BEHIND)):
            each.getparent().remove(each)
        for each, key, related in related_parts(content, old):
            target = related.target_ref if related.is_external else related.target_part
            each.set(key, new.relate_to(target, related.reltype, related.is_external))
        for picture in content.iter(qn("wp:docPr")):
            self._n_pictures += 1
            picture.set("id", str(_FIRST_PICTURE_ID + self._n_pictures))
        styles, old_styles = self._new.styles.element, self._old.styles.element
        for name in (each.get(VALUE) for each in content.iter(*_STYLES)):
            if styles.get_by_id(name) is None and (style := old_styles.get_by_id(name)) is not None:
                styles.append(style := deepcopy(style))
                self.borrow(style, old, new)
        for mark in content.iter(qn("w:numId")):
            mark.set(VALUE, f"{_OLD}{mark.get(VALUE)}")
        for each in content.iter(PARAGRAPH, ROW):
            each.attrib.clear()  # a moved paragraph's id would be there twice

    def note_same_list(self, old: Element, new: Element) -> None:
        """Two paragraphs are versions of one, so their lists are too."""
        names = [each.find(f"{qn('w:pPr')}/{qn('w:numPr')}/{qn('w:numId')}") for each in (old, new)]
        if all(name is not None and name.get(VALUE) != "0" for name in names):
            self._lists.setdefault(names[0].get(VALUE), names[1].get(VALUE))

    def renumber_lists(self, root: Element) -> None:
        """Call this once its paragraphs are paired. Each file has its own names for its lists."""
        for mark in [x for x in root.iter(qn("w:numId")) if x.get(VALUE, "").startswith(_OLD)]:
            if (name := mark.get(VALUE).removeprefix(_OLD)) not in self._lists:
                self._lists[name] = self._copy_list(name)
            mark.set(VALUE, self._lists[name])

    def _copy_list(self, name: str) -> str:
        old, new = part_of(self._old, "numbering"), part_of(self._new, "numbering")
        if old and not new:
            self._new.part.relate_to(new := old, RELATIONSHIP_TYPE.NUMBERING)
        if old is None or new is None or old is new:
            return name
        instances = {each.get(qn("w:numId")): each for each in old.element.num_lst}
        for definition in old.element.findall(qn("w:abstractNum")) if name in instances else ():
            if definition.get(qn("w:abstractNumId")) == instances[name].abstractNumId.get(VALUE):
                return _add_list(new.element, deepcopy(definition), instances[name])
        return "0"


def part_of(document: Document, kind: str) -> Part | None:
    found = document.part.rels.values()
    return next((each.target_part for each in found if each.reltype.endswith(f"/{kind}")), None)


def _add_list(numbering: Element, definition: Element, instance: Element) -> str:
    number = max(map(int, numbering.xpath("w:abstractNum/@w:abstractNumId")), default=0) + 1
    definition.set(qn("w:abstractNumId"), str(number))
    for link in list(definition.iter("{*}nsid", "{*}pStyle", "{*}styleLink", "{*}lvlPicBulletId")):
        link.getparent().remove(link)
    added = numbering.add_num(number)
    added.extend(map(deepcopy, instance.findall(qn("w:lvlOverride"))))
    numbering.find(qn("w:num")).addprevious(definition)
    return added.get(qn("w:numId"))
