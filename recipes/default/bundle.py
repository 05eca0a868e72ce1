"""Copy a finished run into the package, with credit for its data.

python -m recipes.default.bundle runs/default|runs/fast

Run `recipes.default.calibrate` next.
"""

from dataclasses import replace
from pathlib import Path

import typer

from treewise.model.folder import BUNDLED_MODELS, load_folder, model_files, write_folder

_ENDING = """
## Use and limits

This model comes with treewise, for entailment between English texts. Logic answers where it can
tell, and this network elsewhere. `docs/results.md` has the scores. {limits}
It knows little of the world, and can repeat the stereotypes of its data. Do not let it alone decide
anything that matters to a person.

## Credit

It is shared under CC BY-SA 4.0. {credit}
"""
ENDINGS = {
    "default": _ENDING.format(
        limits="It is weak at arithmetic.",
        credit="""Its encoder is `cross-encoder/nli-deberta-v3-xsmall` (Apache-2.0),
with a smaller vocabulary, trained further and rounded to one byte a weight. It was trained on parts
of SNLI, MultiNLI, HELP, FEVER, ConjNLI and counterfactual SNLI, and on pairs that treewise
generates. treewise's `NOTICE` has their authors and terms.""",
    ),
    "fast": _ENDING.format(
        limits="It learned mostly from captions.",
        credit="""It was trained on parts
of SNLI (Bowman et al. 2015; CC BY-SA 4.0), MultiNLI (Williams et al. 2018; mostly under the terms
of the Open American National Corpus) and HELP (Yanaka et al. 2019; CC BY-SA 4.0), and on random
pairs of their sentences labelled neutral. Its word vectors are from GloVe 840B (Pennington et al.
2014; PDDL), as packaged in spaCy's `en_core_web_lg` (MIT).""",
    ),
}


def main(run: Path) -> None:
    trained = load_folder(run)
    alone = "fast" if run.name == "default" else None
    config = trained.config.model_copy(update={"texts_alone": alone})
    bundled = replace(trained, config=config, card=trained.card + ENDINGS[run.name])
    write_folder(BUNDLED_MODELS[run.name], model_files(bundled))


if __name__ == "__main__":
    typer.run(main)
