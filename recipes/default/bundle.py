"""Copy the finished run into the package, with credit for its data.

python -m recipes.default.bundle runs/default

Run `recipes.default.calibrate` next.
"""

from dataclasses import replace
from pathlib import Path

import typer

from treewise.model.folder import BUNDLED_MODELS, load_folder, model_files, write_folder

CREDIT = """
## Use and limits

This is treewise's default model, for entailment between English texts. Logic answers where it has
a proof, and this network elsewhere. `docs/results.md` has the scores. The network is small: it is
weak at arithmetic, knows little of the world, and can repeat the stereotypes of its data. Do not
let it alone decide anything that matters to a person.

## Credit

It is shared under CC BY-SA 4.0. Its encoder is `cross-encoder/nli-deberta-v3-xsmall` (Apache-2.0),
with a smaller vocabulary, trained further and rounded to one byte a weight. treewise's `NOTICE`
credits that model and the training data.
"""


def main(run: Path) -> None:
    trained = load_folder(run)
    config = trained.config.model_copy(update={"texts_alone": "fast"})
    bundled = replace(trained, config=config, card=trained.card + CREDIT)
    write_folder(BUNDLED_MODELS["default"], model_files(bundled))


if __name__ == "__main__":
    typer.run(main)
