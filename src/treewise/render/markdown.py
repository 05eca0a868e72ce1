"""A diff as Markdown, for a pull request. Users' text stays text."""

import re
from collections.abc import Iterator, Sequence

from treewise.findings import Change, Diff, FolderDiff
from treewise.render import diff as words
from treewise.render.folders import changed_files, file_headline, folder_summary, folder_title
from treewise.render.terminal import printable, wrap

_WIDTH = 100  # a block of code does not wrap
_MARKUP = re.compile(r"[\\`*_\[\]<>&|~$#]")
# GitHub finds these even if they are escaped: a mention, an issue, an emoji, maths and an address.
_LIVE = re.compile(r"@|#\d|\bgh-\d|:[\w+-]{1,50}:|\$\$|://|\bwww\.|\w\.[a-z]{2}", re.IGNORECASE)


def write_markdown(result: Diff | FolderDiff) -> str:
    blocks = _diff(result) if isinstance(result, Diff) else _folders(result)
    return "\n\n".join(filter(None, blocks))


def _folders(folders: FolderDiff) -> Iterator[str]:
    headline, *others = folder_summary(folders)
    yield f"## {_text(folder_title(folders))}"
    yield f"**{headline}**"
    yield _bullets(others)
    for file in changed_files(folders):
        yield f"### {_text(file_headline(file))}"
        yield from _report(file.diff, "####") if file.diff else [_text(file.error or "")]


def _diff(diff: Diff) -> Iterator[str]:
    yield f"## {_text(words.diff_title(diff))}"
    yield from _report(diff, "###")


def _report(diff: Diff, rank: str) -> Iterator[str]:
    yield f"**{words.diff_headline(diff)}**"
    yield _bullets([*words.by_party(diff), *diff.notes])
    top = (line.partition(" ") for line in words.top_changes(diff))
    yield "\n".join(f"{number} {_text(line)}" for number, _, line in top)
    for change in diff.changes:
        yield from _change(change, rank) if change.changes_meaning else ()
    rest = f"The rest: {words.diff_remainder(diff)}"
    if folded := [change for change in diff.changes if not change.changes_meaning]:
        yield f"<details><summary>{rest}</summary>"
        yield from (block for change in folded for block in _change(change, rank))
    yield "</details>" if folded else rest


def _change(change: Change, rank: str) -> Iterator[str]:
    yield f"{rank} {words.label(change).capitalize()}: {_text(words.cited(change))}"
    yield _text(change.reason)
    quoted = "\n".join(
        sign + line for sign, text in words.quotes(change) for line in wrap(text, _WIDTH)
    )
    fence = _backticks(quoted, 3)
    yield f"{fence}diff\n{quoted}\n{fence}"
    yield from map(_text, words.elsewhere(change))


def _bullets(lines: Sequence[str]) -> str:
    return "\n".join(f"- {_text(line)}" for line in lines)


def _text(text: str) -> str:
    shown = " ".join(map(_word, printable(text).split()))
    return re.sub(r"^\d+(?=[.)](?: |$))|^(?=[-+=])", r"\g<0>\\", shown)  # or it would start a list


def _word(word: str) -> str:
    if not _LIVE.search(word):
        return _MARKUP.sub(r"\\\g<0>", word)
    code, ticks, space = word.rstrip(",:."), _backticks(word, 1), " " * ("`" in word)
    return f"{ticks}{space}{code}{space}{ticks}{word[len(code) :]}"


def _backticks(text: str, fewest: int) -> str:
    """More in a row than the text has."""
    return "`" * max([fewest, *(len(found) + 1 for found in re.findall("`+", text))])
