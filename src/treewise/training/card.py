"""The model card that training writes into the folder."""

import json
import textwrap
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from treewise.model.predictor import Predictor
from treewise.training.corpus import Corpus
from treewise.training.history import History
from treewise.training.rows import Example
from treewise.training.settings import Settings


def write_card(
    settings: Settings,
    corpora: Sequence[Corpus],
    history: History,
    files: Mapping[str, Sequence[str]],
    origins: Mapping[str, Predictor],
) -> str:
    """The card as Markdown. Users' names and labels go in code blocks, so that they stay text."""
    best = history.best
    outcome = f"The weights are from epoch {best.epoch} of {len(history.epochs)}."
    for corpus in (corpus for corpus in corpora if corpus.dev):
        commonest = max(Counter(c for example in corpus.dev for c in _classes(example)).values())
        accuracy = best.accuracy_on(corpus.task)
        whose = f"On task {corpora.index(corpus) + 1}, their" if best.tasks else "Their"
        outcome += (
            f" {whose} accuracy is {accuracy:.1%} on the {len(corpus.dev):,} dev examples "
            f"that chose them, where the commonest label scores {commonest / len(corpus.dev):.1%}."
        )
    if settings.guide_weight:
        outcome += " Its trees are supervised: parses in the training data guided them."
    first, tasks = corpora[0], {corpus.task: corpus.classes for corpus in corpora}
    facts: dict[str, object] = {"tasks": tasks} if len(tasks) > 1 else {"labels": first.classes}
    facts |= {role: [Path(path).name for path in paths] for role, paths in files.items() if paths}
    facts |= {"parser": first.parser} if first.parser else {}
    texts = '"PREMISE" "HYPOTHESIS"' if first.n_texts == 2 else '"TEXT"'
    origin = "".join(
        f"\n## {title}\n\n{textwrap.indent(model.card, '    ')}" for title, model in origins.items()
    )
    return f"""\
---
library_name: treewise
pipeline_tag: text-classification
---

# A treewise model

    treewise predict --model THIS_FOLDER {texts}

## Training

It was trained on {sum(len(corpus.train) for corpus in corpora):,} examples. {outcome}

{_block(facts)}

## Settings

{_block(settings.model_dump(mode="json"))}
{origin}"""


def _classes(example: Example) -> tuple[int, ...]:
    """An answer has no classes of its own, so it counts as wrong (1) or right (0)."""
    return example.classes or (any(region.is_wrong for region in example.regions),)


def _block(values: Mapping[str, object]) -> str:
    return "\n".join(f"    {key} = {json.dumps(value)}" for key, value in values.items())
