"""A Hugging Face NLI model, to stand behind the logic in place of the bundled network."""

from collections.abc import Sequence

import torch

from treewise.data.labels import label_key
from treewise.errors import ModelError, needing_extra
from treewise.model.config import LOGIC_LABELS
from treewise.results import Prediction
from treewise.syntax.sentence import Sentence

_BATCH_SIZE = 32


class TransformerFallback:
    def __init__(self, name: str, device: torch.device) -> None:
        with needing_extra("transformers", "--fallback"):
            import transformers
        try:
            config = transformers.AutoConfig.from_pretrained(name)
            self._columns = _label_columns(name, config.id2label)
            self._tokeniser = transformers.AutoTokenizer.from_pretrained(name)
            self._model = (
                transformers.AutoModelForSequenceClassification.from_pretrained(
                    name, use_safetensors=True, trust_remote_code=False
                )
                .to(device)
                .eval()
            )
        except (OSError, ValueError) as error:
            raise ModelError(
                f"cannot load the fallback {name}: {str(error).splitlines()[0]}"
            ) from error
        self._name = name
        self._max_pieces = min(
            self._tokeniser.model_max_length, getattr(config, "max_position_embeddings", 10**6)
        )

    @torch.no_grad()
    def __call__(self, examples: Sequence[tuple[Sentence, ...]]) -> list[Prediction]:
        by_length = sorted(
            range(len(examples)), key=lambda i: sum(len(s.text) for s in examples[i])
        )
        predictions = {}
        for start in range(0, len(examples), _BATCH_SIZE):
            batch = by_length[start : start + _BATCH_SIZE]
            premises, hypotheses = ([examples[i][side].text for i in batch] for side in (0, 1))
            inputs = self._tokeniser(
                premises,
                hypotheses,
                padding=True,
                truncation=True,
                max_length=self._max_pieces,
                return_tensors="pt",
            ).to(self._model.device)
            rows = self._model(**inputs).logits[:, self._columns].double().softmax(dim=1).tolist()
            lengths = inputs["attention_mask"].sum(dim=1).tolist()
            for index, row, length in zip(batch, rows, lengths, strict=True):
                cut = (
                    f", which read only {length} word pieces" if length == self._max_pieces else ""
                )
                predictions[index] = Prediction(
                    label=LOGIC_LABELS[row.index(max(row))],
                    probabilities=dict(zip(LOGIC_LABELS, row, strict=True)),
                    source="network",
                    reason=f"Estimated by {self._name}{cut}.",
                )
        return [predictions[index] for index in range(len(examples))]


def _label_columns(name: str, labels: dict[int, str]) -> list[int]:
    """Models order their labels differently, so they are matched by name."""
    columns = {label_key(label): column for column, label in labels.items()}
    if columns.keys() != set(LOGIC_LABELS):
        found = ", ".join(labels.values())
        raise ModelError(
            f"the fallback {name} has the labels {found:.100}, not {', '.join(LOGIC_LABELS)}"
        )
    return [columns[label] for label in LOGIC_LABELS]
