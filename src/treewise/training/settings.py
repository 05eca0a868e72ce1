"""The settings of a run: a preset, then the user's TOML file, then single overrides."""

import difflib
import logging
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import (
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    ValidationError,
    model_validator,
)

from treewise.data.files import PathLike, read_lines
from treewise.errors import ConfigError
from treewise.model.config import DEFAULT_MAX_TOKENS, ModelConfig, NetworkConfig, first_problem

logger = logging.getLogger(__name__)

DEFAULT_PRESET, TUNING_PRESET = "latent-100d", "tune"
_PRESETS_FILE = Path(__file__).with_name("presets.toml")
# The settings that only one composer reads.
_COMPOSERS_OF = {"beam_size": "beam"} | dict.fromkeys(
    ("temperature", "temperature_decay", "min_temperature", "scale_scores"), "gumbel"
)


class Settings(NetworkConfig):
    """The network's settings and the run's, in one flat table. See `docs/settings.md`."""

    logic: bool | None = None  # as the model to start from has it, and else off
    guide_weight: NonNegativeFloat = 0.0
    task_weights: dict[str, PositiveFloat] = Field(default_factory=dict)
    relabel: dict[str, str] = Field(default_factory=dict)
    train_on_phrases: bool = True
    max_tokens: PositiveInt = DEFAULT_MAX_TOKENS
    dev_fraction: float = Field(default=0.1, ge=0, le=0.5)
    dev_group_share: float = Field(default=1.0, gt=0, le=1)

    transformer: str = ""
    transformer_rate_factor: PositiveFloat = 0.02
    frozen_layers: NonNegativeInt = 0
    tune_vectors: bool = False
    n_common_words: NonNegativeInt = 50_000
    min_count: PositiveInt = 2

    seed: int = Field(default=0, ge=0, lt=2**32)
    epochs: PositiveInt = 6
    patience: PositiveInt = 3
    batch_size: PositiveInt = 128
    min_batches: PositiveInt = 32
    optimizer: Literal["adam", "adadelta"] = "adam"
    learning_rate: PositiveFloat = 0.001
    weight_decay: NonNegativeFloat = 0.0
    clip_norm: PositiveFloat = 5.0
    schedule: Literal["plateau", "step", "linear"] = "plateau"
    decay_factor: float = Field(default=0.5, gt=0, le=1)
    decay_after_epoch: PositiveInt = 3
    temperature: PositiveFloat = 1.0
    temperature_decay: float = Field(default=1.0, gt=0, le=1)
    min_temperature: PositiveFloat = 0.5

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.batch_norm and self.batch_size < 2:
            raise ValueError("batch_norm needs a batch_size of at least 2")
        if self.guide_weight and self.composer != "gumbel":
            raise ValueError("guide_weight needs the gumbel composer")
        return self

    def network_config(self) -> NetworkConfig:
        return NetworkConfig(**self.model_dump(include=set(NetworkConfig.model_fields)))


def read_presets() -> dict[str, dict[str, Any]]:
    return tomllib.loads(_PRESETS_FILE.read_text("utf-8"))


def resolve_settings(
    preset: str | None,
    config: PathLike | None,
    overrides: Mapping[str, Any],
    base: ModelConfig | None = None,
) -> Settings:
    """`base` is a model to start from, whose network takes the place of the preset's."""
    try:
        values = tomllib.loads("".join(read_lines(config))) if config is not None else {}
    except tomllib.TOMLDecodeError as error:
        raise ConfigError(f"{config}: not valid TOML: {error}") from error
    is_tuning = base and base.network.reading == "together"
    parent = values.pop("extends", TUNING_PRESET if is_tuning else DEFAULT_PRESET)
    of_preset = _preset_values(preset or str(parent))
    of_base = base.network.model_dump() | {"transformer": ""} if base else {}
    own = values | dict(overrides)
    values = of_preset | of_base | own
    kept = {"transformer", *own}
    lost = [key for key in of_preset if key not in kept and values[key] != of_preset[key]]
    if preset and lost:
        logger.warning(f"--init-from keeps its own network, not {preset}'s {', '.join(lost)}")
    for key in values.keys() - Settings.model_fields.keys():
        closest = difflib.get_close_matches(key, Settings.model_fields, n=1)
        hint = f"did you mean {closest[0]}?" if closest else "docs/settings.md lists them"
        raise ConfigError(f"there is no setting {key!r}; {hint}")
    try:
        settings = Settings(**values)
    except ValidationError as error:
        raise ConfigError(f"setting {first_problem(error)}") from error
    for key in sorted(own.keys() & _COMPOSERS_OF.keys()):
        if (wanted := _COMPOSERS_OF[key]) != settings.composer:
            raise ConfigError(
                f"{key} is for the {wanted} composer, and this is {settings.composer}"
            )
    return settings


def _preset_values(name: str) -> dict[str, Any]:
    presets = read_presets()
    if name not in presets:
        raise ConfigError(f"there is no preset {name!r}; choose from {', '.join(presets)}")
    values = presets[name]
    return (_preset_values(values.pop("extends")) if "extends" in values else {}) | values
