"""The model card that training writes into the folder."""

import json
import textwrap
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from treewise.model.predictor import Predictor
from treewise.training.corpus import Corpus
from treewise.training.history import History
from treewise.training.settings import Settings


def write_card(
    settings: Settings,
    corpus: Corpus,
    history: History,
    files: Mapping[str, Sequence[str]],
    base: Predictor | None,
) -> str:
    """Users' names and labels stand only in indented blocks, where Markdown leaves them be."""
    best = history.best
    outcome = f"The weights are from epoch {best.epoch} of {len(history.epochs)}."
    if best.dev_accuracy is not None:
        commonest = max(Counter(c for example in corpus.dev for c in example.classes).values())
        outcome += (
            f" Their accuracy is {best.dev_accuracy:.1%} on the {len(corpus.dev):,} dev examples "
            f"that chose them, where the commonest label scores {commonest / len(corpus.dev):.1%}."
        )
    if settings.guide_weight:
        outcome += " Its trees are supervised: parses in the training data guided them."
    data = {role: [Path(path).name for path in paths] for role, paths in files.items() if paths}
    facts = {"labels": corpus.classes, **data} | (
        {"parser": corpus.parser} if corpus.parser else {}
    )
    texts = '"PREMISE" "HYPOTHESIS"' if settings.n_texts == 2 else '"TEXT"'
    origin = ""
    if base:  # whose data has terms of its own
        origin = f"\n## The model that it started from\n\n{textwrap.indent(base.card, '    ')}"
    return f"""\
---
library_name: treewise
pipeline_tag: text-classification
---

# A treewise model

    treewise predict --model THIS_FOLDER {texts}

## Training

It was trained on {len(corpus.train):,} examples. {outcome}

{_block(facts)}

## Settings

{_block(settings.model_dump(mode="json"))}
{origin}"""


def _block(values: Mapping[str, object]) -> str:
    return "\n".join(f"    {key} = {json.dumps(value)}" for key, value in values.items())
