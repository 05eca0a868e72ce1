"""A Hugging Face NLI model, to stand behind the logic in place of the bundled network.

It needs a tokeniser and safetensors weights. Custom code is refused, and so is a pair longer than
its window. Its `not_entailment` is given as `neutral`.
"""

from collections.abc import Sequence

import torch

from treewise.data.labels import ENTAILMENT, NEUTRAL, NOT_ENTAILMENT, label_key
from treewise.errors import ModelError, TooLongError
from treewise.model.config import LOGIC_LABELS
from treewise.model.hugging_face import load_transformer
from treewise.results import Prediction
from treewise.syntax.sentence import Sentence

_BATCH_SIZE = 32
# What a model of two labels may call the one that is not entailment.
_SECOND_LABELS = {NOT_ENTAILMENT, NEUTRAL, "no_entailment", "nonentailment", "notentailment"}


class TransformerFallback:
    def __init__(self, name: str, device: torch.device) -> None:
        network, self._tokeniser, self._window = load_transformer(
            name, "AutoModelForSequenceClassification", "the fallback"
        )
        self._name = name
        self._labels = _label_names(name, network.config.id2label)
        self._network = network.to(device)
        self._can_pad = None not in (self._tokeniser.pad_token, network.config.pad_token_id)

    @property
    def knows_contradiction(self) -> bool:
        return len(self._labels) == len(LOGIC_LABELS)

    def check(self, example: tuple[Sentence, ...]) -> None:
        """Refuse a pair that does not fit the window, since the part cut off might decide it."""
        self._count_pieces(example)

    @torch.no_grad()
    def __call__(self, examples: Sequence[tuple[Sentence, ...]]) -> list[Prediction]:
        lengths = list(map(self._count_pieces, examples))
        by_length = sorted(range(len(examples)), key=lengths.__getitem__)
        batch_size = _BATCH_SIZE if self._can_pad else 1
        predictions: dict[int, Prediction] = {}
        for start in range(0, len(examples), batch_size):
            batch = by_length[start : start + batch_size]
            premises, hypotheses = ([examples[i][side].text for i in batch] for side in (0, 1))
            inputs = self._tokeniser(
                premises, hypotheses, padding=self._can_pad, return_tensors="pt"
            )
            logits = self._network(**inputs.to(self._network.device)).logits
            rows = logits.cpu().double().softmax(dim=1).tolist()
            predictions.update(zip(batch, map(self._prediction, rows), strict=True))
        return [predictions[index] for index in range(len(examples))]

    def _count_pieces(self, example: tuple[Sentence, ...]) -> int:
        n_pieces = len(self._tokeniser(*(text.text for text in example), verbose=False).input_ids)
        if self._window and n_pieces > self._window:
            raise TooLongError(
                f"the pair has {n_pieces:,} word pieces, and the fallback {self._name} reads at "
                f"most {self._window:,}; split the premise into shorter texts"
            )
        return n_pieces

    def _prediction(self, row: list[float]) -> Prediction:
        probabilities = dict.fromkeys(LOGIC_LABELS, 0.0) | dict(zip(self._labels, row, strict=True))
        limit = "" if self.knows_contradiction else ", which cannot tell neutral from contradiction"
        return Prediction(
            label=max(probabilities, key=probabilities.__getitem__),
            probabilities=probabilities,
            source="network",
            reason=f"Estimated by {self._name}{limit}: a judgement, not a proof.",
        )


def _label_names(name: str, labels: dict[int, str]) -> list[str]:
    """Our name for each of the model's outputs. Models order them differently."""
    keys = [label_key(str(labels[column])) for column in sorted(labels)]
    if sorted(keys) == sorted(LOGIC_LABELS):
        return keys
    if len(keys) == 2 and ENTAILMENT in keys and _SECOND_LABELS.intersection(keys):
        return [key if key == ENTAILMENT else NEUTRAL for key in keys]
    raise ModelError(
        f"the fallback {name} has the labels {', '.join(map(str, labels.values())):.100}; its "
        f"config's id2label must name {', '.join(LOGIC_LABELS)}, or {ENTAILMENT}, {NOT_ENTAILMENT}"
    )
