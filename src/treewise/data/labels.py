"""Labels, matched by name. A row's label is a set of names: the classes that it allows."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from treewise.errors import InputError

Label = tuple[str, ...]
# From a label's key to what it should be read as.
Renaming = Mapping[str, Label]

ENTAILMENT, NEUTRAL, CONTRADICTION = "entailment", "neutral", "contradiction"
NOT_ENTAILMENT = "not_entailment"
NLI_LABELS = (ENTAILMENT, NEUTRAL, CONTRADICTION, NOT_ENTAILMENT)
LEFT_OUT = "-"
UNKNOWN = "unknown"  # the answer of a model that abstains

_ALIASES = {
    "entails": ENTAILMENT,
    "entailed": ENTAILMENT,
    "contradictory": CONTRADICTION,
    "contradicts": CONTRADICTION,
    "contradict": CONTRADICTION,
    "non_entailment": NOT_ENTAILMENT,
    "not_entailed": NOT_ENTAILMENT,
}
_WHOLE_NUMBER = re.compile(r"(-?\d+)(?:\.0+)?")


@lru_cache(maxsize=4096)
def label_key(name: str) -> str:
    """A label's normal form: "Not-Entailment " gives "not_entailment", and "1.0" gives "1"."""
    name = unicodedata.normalize("NFKC", name).strip()
    if number := _WHOLE_NUMBER.fullmatch(name):
        return number[1]
    key = re.sub(r"(?<=\w)[\s-]+(?=\w)", "_", name.casefold())
    key = re.sub(r"(?<=[^\W\d])\.$", "", key)  # a typed full stop does not make a new class
    return _ALIASES.get(key, key)


def is_number(name: str) -> bool:
    return _WHOLE_NUMBER.fullmatch(name.strip()) is not None


def make_renaming(names: Mapping[str, str | Sequence[str]]) -> Renaming:
    """Each new name may be a set, as a list or as "neutral|contradiction"."""
    return {
        label_key(str(old)): tuple(
            map(str, new)
            if isinstance(new, Iterable) and not isinstance(new, str)
            else str(new).split("|")
        )
        for old, new in names.items()
    }


def rename(label: Label, renaming: Renaming) -> Label:
    return tuple(new for name in label for new in renaming.get(label_key(name), [name]))


def without_left_out(label: Label) -> Label:
    return tuple(name for name in label if label_key(name) not in (LEFT_OUT, "-1"))


def collect_classes(labels: Iterable[Label]) -> tuple[str, ...]:
    """The classes that some labels name, in an order that does not depend on the rows'."""
    spellings: dict[str, str] = {}
    for label in labels:
        for name in label:
            key = label_key(name)
            spellings.setdefault(key, key if is_number(name) else name.strip())
    if not spellings.keys() <= set(NLI_LABELS):
        return tuple(spellings[key] for key in sorted(spellings))
    if NOT_ENTAILMENT in spellings and spellings.keys() & {NEUTRAL, CONTRADICTION}:
        del spellings[NOT_ENTAILMENT]  # it stands for the finer classes
    return tuple(name for name in NLI_LABELS if name in spellings)


@lru_cache(maxsize=4096)
def class_indices(label: Label, classes: tuple[str, ...]) -> tuple[int, ...]:
    """The positions in `classes` that a label allows."""
    positions = {label_key(name): index for index, name in enumerate(classes)}
    indices: set[int] = set()
    for name in label:
        key = label_key(name)
        if key in positions:
            keys = [key]
        elif key == NOT_ENTAILMENT:
            keys = [NEUTRAL, CONTRADICTION]
        else:
            keys = [NOT_ENTAILMENT] if key in (NEUTRAL, CONTRADICTION) else []
        if not positions.keys() & keys:
            remedy = (
                "say what the numbers mean with --labels 0=NAME,1=NAME"
                if is_number(name)
                else "rename it with --labels, or leave it out with --drop-label"
            )
            raise InputError(f"label {name!r} is not one of {', '.join(classes)}; {remedy}")
        indices.update(positions[key] for key in keys if key in positions)
    return tuple(sorted(indices))
