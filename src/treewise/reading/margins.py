"""Tell the running headers, footers and numbers of pages from the text between them."""

import re
from collections import Counter
from collections.abc import Sequence

# Stands for a page's number, or for the count of pages.
PAGE = "\ufffc"

_NUMBER = r"(\d{1,4}|[ivx]{1,5})"
_PAGE_NUMBER = re.compile(
    rf"(?i)\b(?:page|p\.) {_NUMBER}\b(?: ?(?:of|/) ?\d+)?"
    rf"|(?:^|(?<=[|·•–—\t] )|(?<=\t)|(?<=- )){_NUMBER}(?: ?(?:of|/) ?\d+)?(?=$|\t| [|·•–—-])"
)
_SEPARATORS = r"\s|·•–—\-"
_AROUND_A_NUMBER = re.compile(
    rf"(?i)(?<![{_SEPARATORS}])[{_SEPARATORS}]*+[\[(]?(?:(?:page|p\.) ?)?{PAGE}"
    rf"(?: ?(?:of|/) ?{PAGE})?[\])]?[{_SEPARATORS}]*+"
)
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx".split()


def without_page_number(line: str) -> str:
    return _AROUND_A_NUMBER.sub(" ", line).strip()


def find_running(pages: Sequence[Sequence[str]]) -> list[list[str | None]]:
    """For each line at the edge of each page, its text less the page's number, if it runs.

    A line runs if about half the pages have it. A number is a page's if it counts up with them.
    """
    numbered = [[_numbered(line, n) for line in lines] for n, lines in enumerate(pages, start=1)]
    counts = Counter(key for keys in numbered for key in set(keys))
    repeats = Counter(line for lines in pages for line in set(lines))
    # Odd and even pages may differ, and the first may have none.
    least = max(2, (len(pages) - 1) // 2)

    def running(line: str, text: str, offset: int | None) -> str | None:
        if offset is not None and (counts[text, offset] >= 2 or (offset == 0 and not text)):
            return text
        return line if repeats[line] >= least else None

    return [
        [running(line, *key) for line, key in zip(lines, keys, strict=True)]
        for lines, keys in zip(pages, numbered, strict=True)
    ]


def _numbered(line: str, page: int) -> tuple[str, int | None]:
    """The line without what may be its page's number, and how far that is from the page's place."""
    for found in reversed(list(_PAGE_NUMBER.finditer(line))):
        digits = (found[1] or found[2]).lower()
        if digits.isdecimal() or digits in _ROMAN:
            number = int(digits) if digits.isdecimal() else _ROMAN.index(digits) + 1
            rest = line[: found.start()] + PAGE + line[found.end() :]
            return without_page_number(rest), number - page
    return line, None
