"""Read files of trees: the Stanford Sentiment Treebank's brackets, and CoNLL-U."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import accumulate, groupby, zip_longest

from treewise.data.files import PathLike, display_name, read_lines
from treewise.data.labels import label_key
from treewise.data.row import NumberedLine, Row, Text, check_decoded
from treewise.errors import InputError
from treewise.syntax.brackets import read_brackets
from treewise.syntax.conll import TEXT_ID, read_comments, read_sentence
from treewise.syntax.dependency import DependencyTree, join_trees

_SENTIMENTS = dict(
    zip("01234", ("very negative", "negative", "neutral", "positive", "very positive"), strict=True)
)


def read_sentiment_trees(lines: Iterable[NumberedLine]) -> Iterator[Row]:
    for number, line in lines:
        if not line.strip():
            continue
        try:
            words, constituents = read_brackets(check_decoded(line))
        except InputError as error:
            yield Row(line=number, error=str(error))
            continue
        text, offsets = " ".join(words), [0, *accumulate(len(word) + 1 for word in words)]
        *phrases, (_, label) = (
            (slice(offsets[start], offsets[stop] - 1), (_SENTIMENTS.get(name, name),))
            for name, start, stop in constituents
        )
        yield Row(line=number, texts=(text,), label=label, phrases=tuple(phrases), parses=(line,))


def read_conllu_rows(lines: Iterable[NumberedLine], n_texts: int) -> Iterator[Row]:
    """A row for each text, or for each two in turn. Comments give the `label` and the `id`."""
    sentences = _read_sentences(lines)
    texts = (
        _combine(list(group), join=True)
        for _, group in groupby(sentences, key=lambda row: row.fields.get(TEXT_ID, row.line))
    )
    if n_texts == 1:
        yield from texts
        return
    for first, second in zip_longest(texts, texts):
        if second is None:
            yield Row(line=first.line, id=first.id, error="the last sentence has no partner")
        else:
            yield _combine([first, second], join=False)


def _read_sentences(lines: Iterable[NumberedLine]) -> Iterator[Row]:
    for is_blank, group in groupby(lines, key=lambda numbered: not numbered[1].strip()):
        numbers, block = zip(*group, strict=True)
        if is_blank or all(line.startswith("#") for line in block):
            continue
        comments = read_comments(block)
        label = (comments["label"],) if comments.get("label") else None
        row = Row(line=numbers[0], label=label, id=comments.get("id"), fields=comments)
        try:
            yield replace(row, texts=(read_sentence([check_decoded(line) for line in block]),))
        except InputError as error:
            yield replace(row, error=str(error))


def _combine(rows: list[Row], *, join: bool) -> Row:
    """Make one row of several, joining their trees into one text or keeping them apart."""
    for row in rows:
        if row.error or len(rows) == 1:
            return row
    labels = [row.label for row in rows if row.label]
    if len({label_key(name) for (name,) in labels}) > 1:
        return replace(rows[0], error="the sentences of one example have different labels")
    trees = [text for row in rows for text in row.texts if isinstance(text, DependencyTree)]
    texts = (join_trees(trees),) if join else tuple(trees)
    return replace(rows[0], texts=texts, label=labels[0] if labels else None)


class TreeIndex:
    """Finds texts' trees in a parser's CoNLL-U output, by their characters other than spaces."""

    def __init__(self, path: PathLike) -> None:
        self.name = display_name(path)
        self._trees: dict[str, DependencyTree] = {}
        for tree in read_trees(path):
            self._trees.setdefault("".join(tree.text.split()), tree)
        self._lengths = sorted({len(key) for key in self._trees}, reverse=True)

    def find(self, text: Text) -> DependencyTree:
        """The parser may have split the text, so look for sentences that spell it in turn."""
        if isinstance(text, DependencyTree):
            return text
        key = "".join(text.split())
        if key in self._trees:
            return self._trees[key]
        ways: dict[int, list[DependencyTree]] = {0: []}
        for start in range(len(key)):
            for length in self._lengths if start in ways else ():
                if start + length <= len(key) and (
                    tree := self._trees.get(key[start : start + length])
                ):
                    ways.setdefault(start + length, [*ways[start], tree])
        if not ways.get(len(key)):
            raise InputError(f"{self.name} has no tree for {text[:60]!r}")
        return join_trees(ways[len(key)])


def read_trees(path: PathLike) -> Iterator[DependencyTree]:
    """Each text of a CoNLL-U file. A faulty one is an error."""
    for row in read_conllu_rows(enumerate(read_lines(path), start=1), n_texts=1):
        if row.error:
            raise InputError(f"{display_name(path)}, line {row.line}: {row.error}")
        yield from (text for text in row.texts if isinstance(text, DependencyTree))
