"""Find which fields of a record hold the texts, the label and the id."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

from treewise.data.answers import Answer, read_sources
from treewise.data.row import Row, Text, check_decoded
from treewise.errors import InputError
from treewise.syntax.dependency import DependencyTree

# Each list is in order of preference, and spelled as `column_key` spells names.
_PAIR_NAMES = [
    ("premise", "hypothesis"),
    ("sentence1", "sentence2"),
    ("question1", "question2"),
    ("sentencea", "sentenceb"),  # SICK
    ("orisentence", "newsentence"),  # HELP
    ("1string", "2string"),  # MRPC
    ("question", "sentence"),  # QNLI
    ("text1", "text2"),
    ("texta", "textb"),
    ("text", "hypothesis"),
    ("sent1", "sent2"),
    ("s1", "s2"),
    ("q1", "q2"),
    ("first", "second"),
    ("old", "new"),
    ("source", "claim"),
]
# For a file of answers. Among them are the names that ragas uses.
ANSWER_ROLES = {
    "source": ("source", "sources", "context", "contexts", "retrievedcontexts"),
    "answer": ("answer", "response"),
    "question": ("question", "userinput"),
    "spans": ("spans",),
}
_TEXT_NAMES = [("text",), ("sentence",), ("phrase",), ("review",), ("question",)]
_LABEL_NAMES = [
    "goldlabel",
    "label",
    "labels",
    "entailmentjudgment",
    "entailmentlabel",
    "isduplicate",
    "quality",
    "sentiment",
    "class",
    "category",
    "target",
    "supported",
]
_ID_NAMES = ["id", "pairid", "uid", "testid", "idx", "index"]


@lru_cache(maxsize=1024)
def column_key(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())


@dataclass(frozen=True)
class Columns:
    """The name of the column that plays each role, or None if there is no such column."""

    texts: tuple[str, ...]
    label: str | None
    id: str | None
    parses: tuple[str | None, ...] = ()
    spans: str | None = None
    has_answers: bool = False
    question: str | None = None

    def read(self, record: Mapping[str, object], line: int) -> Row:
        """A faulty record gives a row with an `error`."""
        row_id = record[self.id] if self.id is not None else None
        if not isinstance(row_id, str | int | None):
            row_id = str(row_id)
        try:
            answer = self._read_answer(record) if self.has_answers else None
            texts: tuple[Text, ...] = (
                ("\n\n".join(answer.sources), answer.text)
                if answer
                else tuple(_read_text(record[name], name) for name in self.texts)
            )
            label = _read_label(record[self.label]) if self.label is not None else None
        except InputError as error:
            return Row(line=line, id=row_id, error=str(error))
        cells = (name and record[name] for name in self.parses)
        parses = tuple(cell if isinstance(cell, str) and cell.strip() else None for cell in cells)
        return Row(
            line=line,
            texts=texts,
            label=label,
            id=row_id,
            fields=record,
            parses=parses,
            answer=answer,
            spans=record[self.spans] if self.spans else None,
        )

    def _read_answer(self, record: Mapping[str, object]) -> Answer:
        source, answer = self.texts
        question = ""
        if self.question and record[self.question] is not None:
            question = str(_read_text(record[self.question], self.question))
        return Answer(
            text=str(_read_text(record[answer], answer)),
            sources=tuple(map(check_decoded, read_sources(record[source]))),
            question=question.strip() or None,
        )


def find_columns(names: Sequence[str], chosen: Mapping[str, str], n_texts: int) -> Columns:
    """Use the user's `chosen` columns, and usual names for the rest, preferring `n_texts` texts."""
    by_key = {column_key(name): name for name in reversed(names)}
    found = ", ".join(name[:30] for name in names[:12])
    picked: dict[str, str] = {}
    for role, name in chosen.items():
        if name not in names and column_key(name) not in by_key:
            raise InputError(f"there is no column {name!r}; found {found}")
        picked[role] = name if name in names else by_key[column_key(name)]

    for place, (role, other) in enumerate([("premise", "hypothesis"), ("hypothesis", "premise")]):
        if other in picked and role not in picked:
            # The partner of the column that was named comes first, as sentence1 for sentence2.
            pairs = sorted(_PAIR_NAMES, key=lambda p: p[1 - place] != column_key(picked[other]))
            usual = (by_key[pair[place]] for pair in pairs if pair[place] in by_key)
            if not (free := [name for name in usual if name not in picked.values()]):
                raise InputError(
                    f"cannot tell which column holds the {role} (found {found}); "
                    f"add {role}=NAME to --columns"
                )
            picked[role] = free[0]
    texts = tuple(picked[role] for role in ("premise", "hypothesis", "text") if role in picked)
    role_of = {
        role: picked.get(role) or next((by_key[key] for key in keys if key in by_key), None)
        for role, keys in ANSWER_ROLES.items()
    }
    answers = tuple(filter(None, (role_of["source"], role_of["answer"])))
    pairs_found, singles = (
        [tuple(map(by_key.__getitem__, keys)) for keys in usual if by_key.keys() >= set(keys)]
        for usual in (_PAIR_NAMES, _TEXT_NAMES)
    )
    pairs_found += [answers] * (len(answers) == 2)
    choices = singles + pairs_found if n_texts == 1 else pairs_found + singles
    if picked.keys() & {"source", "answer"}:
        if len(answers) < 2:
            raise InputError(f"name both source and answer in --columns; found {found}")
        choices = [answers]
    has_answers = not texts and choices[:1] == [answers]
    texts = texts or next(iter(choices), ())
    if not texts:
        example = "text=NAME" if n_texts == 1 else "premise=NAME,hypothesis=NAME"
        raise InputError(
            f"cannot tell which columns hold the text (found {found}); name them with "
            f"--columns {example}, or number them from 1 if there is no header"
        )
    label = picked.get("label", next((by_key[key] for key in _LABEL_NAMES if key in by_key), None))
    row_id = picked.get("id", next((by_key[key] for key in _ID_NAMES if key in by_key), None))
    for used in (*texts, label):
        if names.count(used) > 1:
            raise InputError(f"more than one column is named {used!r}")
    stems = map(column_key, texts)
    parses = tuple(by_key.get(f"{key}binaryparse", by_key.get(f"{key}parse")) for key in stems)
    return Columns(texts, label, row_id, parses, role_of["spans"], has_answers, role_of["question"])


def column_finder(chosen: Mapping[str, str], n_texts: int) -> Callable[[tuple[str, ...]], Columns]:
    """`find_columns` with a cache, for records that each carry their own keys."""
    return lru_cache(partial(find_columns, chosen=chosen, n_texts=n_texts))


def could_be_text(name: str, place: int) -> bool:
    """False if the name is a usual one for a label, an id, or the other text of a pair."""
    key, others = column_key(name), {pair[1 - place] for pair in _PAIR_NAMES}
    own = {pair[place] for pair in _PAIR_NAMES} | {text for (text,) in _TEXT_NAMES}
    return key in own or key not in {*others, *_LABEL_NAMES, *_ID_NAMES}


def _read_text(value: object, column: str) -> Text:
    if isinstance(value, DependencyTree):
        return value
    if isinstance(value, bool) or not isinstance(value, str | int | float) or value != value:
        raise InputError(f"{column!r} holds {value!r:.40}, not text")
    return check_decoded(str(value))


def _read_label(value: object) -> tuple[str, ...] | None:
    value = value.tolist() if hasattr(value, "tolist") else value  # NumPy's numbers and arrays
    names = value if isinstance(value, list) else [value]
    if not all(isinstance(name, str | int | float | None) for name in names):
        raise InputError(f"the label {value!r:.40} is not a name or a list of names")
    # Neither null nor NaN, which is what pandas writes for a gap, is a label.
    present = (str(name).strip() for name in names if name is not None and name == name)
    return tuple(check_decoded(name) for name in present if name) or None
