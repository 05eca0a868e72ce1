"""Copy the finished `default` run into the package, with credit for its data.

python -m recipes.bundle_default runs/default
"""

from pathlib import Path

import typer

import treewise
from treewise.model.folder import BUNDLED_MODEL_FOLDER, CARD

CREDIT = """
## Use and limits

This is the model bundled with treewise, for entailment between short English texts. Logic answers
first, and the network only where logic cannot tell. `docs/results.md` has the scores. The network
learned mostly from picture captions: it is weak on other prose, knows little of the world, and can
repeat the stereotypes of its data. Stanford parses supervised its trees. Do not let it alone decide
anything that matters to a person.

## Credit

It is shared under CC BY-SA 4.0. It was trained on parts
of SNLI (Bowman et al. 2015; CC BY-SA 4.0), MultiNLI (Williams et al. 2018; mostly under the terms
of the Open American National Corpus) and HELP (Yanaka et al. 2019; CC BY-SA 4.0), and on random
pairs of their sentences labelled neutral. Its word vectors are from GloVe 840B (Pennington et al.
2014; PDDL), as packaged in spaCy's `en_core_web_lg` (MIT).
"""


def main(run: Path) -> None:
    treewise.load(run).save(BUNDLED_MODEL_FOLDER, overwrite=True)
    with (BUNDLED_MODEL_FOLDER / CARD).open("a") as card:
        card.write(CREDIT)


if __name__ == "__main__":
    typer.run(main)
