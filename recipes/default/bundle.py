"""Copy a finished run into the package, as the default or the fast model.

python -m recipes.default.bundle RUN default|fast

It takes the licence and the calibration of the model that it replaces, so run
`recipes.default.calibrate` and `calibrate_answers` next.
"""

import re
from dataclasses import replace
from pathlib import Path

import typer

from treewise.model.folder import BUNDLED_MODELS, load_folder, model_files, write_folder

_USE = "\n## Use and limits\n"
_END_OF_ITS_OWN_PART = re.compile(
    "\n## (?:The model that it started from|Its teacher|Use and limits)"
)
_ENDING = """
This model comes with treewise, for {use} in English. Logic answers where it can
tell, and this network elsewhere. treewise's `docs/results.md` has the scores.
{limits}
The model is weak at arithmetic, knows little of the world, and can repeat the stereotypes of its
data. Do not let it alone decide anything that matters to a person.

## Credit

It is shared under CC BY-SA 4.0. `LICENSE`, beside this card, has the terms and the credit for all
that it was made from.
"""
ENDINGS = {
    "default": _ENDING.format(
        use="entailment and for checking answers",
        limits="It lists the stages of training too, of which this card has the last.",
    ),
    "fast": _ENDING.format(
        use="entailment",
        limits="The default taught it in two stages, of which this card has the second.",
    ),
}


def main(run: Path, name: str) -> None:
    trained, old = load_folder(run), load_folder(BUNDLED_MODELS[name])
    kept = {key: getattr(old.config, key) for key in ("texts_alone", "logic", "support")}
    own_card = _END_OF_ITS_OWN_PART.split(trained.card)[0]
    bundled = replace(
        trained,
        config=trained.config.model_copy(update=kept),
        card=own_card + _USE + ENDINGS[name],
        licence=old.licence,
    )
    write_folder(BUNDLED_MODELS[name], model_files(bundled))


if __name__ == "__main__":
    typer.run(main)
