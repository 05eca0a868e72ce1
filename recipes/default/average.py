"""Average models that were trained from the same start (Wortsman et al. 2022).

python -m recipes.default.average OUTPUT MODEL[=SHARE] MODEL[=SHARE] ...

Two stages on a core each, averaged, waste less than one stage on two cores. The first model gives
the card, and any weights that another lacks.
"""

from pathlib import Path

import typer

from treewise.model.folder import load_folder, model_files, write_folder


def main(output: Path, models: list[str]) -> None:
    named = [model.partition("=") for model in models]
    loaded = [load_folder(Path(folder)) for folder, _, _ in named]
    shares = [float(share or 1) for _, _, share in named]
    states = [model.network.state_dict() for model in loaded]
    mean = {
        name: sum(s * state.get(name, first) for s, state in zip(shares, states, strict=True))
        / sum(shares)
        for name, first in states[0].items()
        if first.is_floating_point()
    }
    write_folder(output, model_files(loaded[0], states[0] | mean))


if __name__ == "__main__":
    typer.run(main)
