"""How large a document may be. Each limit is checked before the work that it bounds.

Below the limits, time is linear. Two more stand beside their work: 20 MB of drawing commands on a
PDF's page, and 100,000,000 HTML tags times style rules.
"""

from typing import NamedTuple

from treewise.errors import InputError


class Limit(NamedTuple):
    most: int
    unit: str

    def check(self, count: int) -> None:
        if count > self.most:
            raise InputError(f"is over the limit of {self.most:,} {self.unit}; split it")


BYTES = Limit(100_000_000, "bytes")
UNPACKED_BYTES = Limit(200_000_000, "bytes when unpacked")
CHARACTERS = Limit(3_000_000, "characters, about 1,000 pages")
PAGES = Limit(2_000, "pages")
SOURCE_LINES = Limit(2_000_000, "lines")
LINES = Limit(200_000, "lines, paragraphs or sentences")
CELLS = Limit(200_000, "table cells")
MARKS = Limit(300_000, "Markdown marks")
TAGS = Limit(1_000_000, "HTML tags")
PDF_OBJECTS = Limit(3_000_000, "drawn objects")
XML_NODES = Limit(4_000_000, "XML tags and attributes")
NESTING = Limit(50, "levels of nesting")
