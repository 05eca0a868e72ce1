"""The parts of a Word file, and the relationships between them."""

import io
import posixpath
import zipfile
from functools import cache, lru_cache
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from treewise.errors import InputError
from treewise.reading import limits


class Relationship(NamedTuple):
    """`target` is the name of a part, or an address outside the file."""

    kind: str
    target: str
    is_external: bool


class Package:
    def __init__(self, content: bytes) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(content))
        parts = self._archive.infolist()
        self._names = {part.filename.lower(): part for part in parts}
        if not any(name.startswith("word/") for name in self._names):
            raise InputError("is a zip archive or a workbook, not a document")
        limits.UNPACKED_BYTES.check(sum(part.file_size for part in parts))
        self._n_nodes = self._n_bytes = 0
        self.relationships = cache(self._relationships)

    def read(self, name: str) -> bytes:
        if (part := self._names.get(name.lower())) is None:
            raise InputError(f"is damaged: its part {name!r:.60} is missing")
        self._n_bytes += part.file_size
        limits.UNPACKED_BYTES.check(self._n_bytes)
        with self._archive.open(part) as opened:
            return opened.read(part.file_size)  # which may be less than the data would give

    def xml(self, name: str) -> Element:
        """Its tags and attributes lose their namespaces, which differ between Word's dialects."""
        content = self.read(name)
        self._n_nodes += content.count(b"<") - content.count(b"</") + content.count(b"=")
        limits.XML_NODES.check(self._n_nodes)
        root = ElementTree.fromstring(content)
        for element in root.iter():
            element.tag = _local(element.tag)
            if element.keys():
                element.attrib = {_local(key): value for key, value in element.items()}
        return root

    def related(self, name: str, *kinds: str) -> list[str]:
        found = self.relationships(name).values()
        return [each.target for kind in kinds for each in found if each.kind == kind]

    def _relationships(self, name: str) -> dict[str, Relationship]:
        folder, file = posixpath.split(name)
        listing = posixpath.join(folder, "_rels", f"{file}.rels")
        found = {}
        for each in self.xml(listing) if listing.lower() in self._names else ():
            target, is_external = each.get("Target", ""), each.get("TargetMode") == "External"
            if not is_external:
                target = posixpath.normpath(posixpath.join("/", folder, unquote(target)))[1:]
            kind = each.get("Type", "").rpartition("/")[2]
            found[each.get("Id", "")] = Relationship(kind, target, is_external)
        return found


@lru_cache(maxsize=4096)
def _local(name: str) -> str:
    """A relationship's id keeps a prefix, since an element may also have an id of its own."""
    namespace, _, local = name.rpartition("}")
    is_reference = "/officeDocument/" in namespace and namespace.endswith("/relationships")
    return f"r:{local}" if is_reference else local


def value(element: Element | None, path: str) -> str | None:
    """That of the child at `path`. A switch such as `<b/>` is "on" unless it says otherwise."""
    child = None if element is None else element.find(path)
    return None if child is None else child.get("val", "on")


def is_on(setting: str | None) -> bool:
    return setting not in (None, "0", "false", "off")
