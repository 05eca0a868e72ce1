"""Save the encoder that the default starts from, with a vocabulary small enough to ship.

python -m recipes.default.start
"""

import json
from pathlib import Path

import torch
from tokenizers import Tokenizer
from transformers import AutoModel, AutoTokenizer, PreTrainedTokenizerFast

from treewise.nn.int8 import quantise

TRANSFORMER = "cross-encoder/nli-deberta-v3-xsmall"
FOLDER = Path("runs/start")
N_COMMON_PIECES = 35_000  # they come in order of frequency; single characters spell the rest


@torch.no_grad()
def main() -> None:
    definition = json.loads(AutoTokenizer.from_pretrained(TRANSFORMER).backend_tokenizer.to_str())
    pieces = definition["model"]["vocab"]
    kept = [row for row, (text, _) in enumerate(pieces) if row < N_COMMON_PIECES or len(text) == 1]
    definition["model"]["vocab"] = [[pieces[row][0], round(pieces[row][1], 3)] for row in kept]
    definition["added_tokens"] = [t for t in definition["added_tokens"] if t["id"] < len(kept)]
    tokeniser = Tokenizer.from_str(json.dumps(definition))
    PreTrainedTokenizerFast(tokenizer_object=tokeniser).save_pretrained(FOLDER)

    encoder = AutoModel.from_pretrained(TRANSFORMER)
    table = encoder.get_input_embeddings().weight[kept]
    encoder.set_input_embeddings(torch.nn.Embedding.from_pretrained(table))
    encoder.config.vocab_size = len(kept)
    encoder.config.hidden_dropout_prob = 0.0  # training meets each pair only once
    # It will ship in int8, so training starts from weights that are rounded alike.
    for matrix in (weight for weight in encoder.parameters() if weight.dim() == 2):
        matrix.copy_(torch.mul(*quantise(matrix)))
    encoder.save_pretrained(FOLDER)


if __name__ == "__main__":
    main()
