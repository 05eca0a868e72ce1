"""Load a Hugging Face transformer whole, and without running any code that comes with it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal, NamedTuple

import torch

from treewise.errors import ModelError, needing_extra
from treewise.model.hub import explain_failure

_NO_LIMIT = 10**6  # a tokeniser with no limit gives a huge number


class Transformer(NamedTuple):
    network: Any
    tokeniser: Any
    window: int | None  # the most word pieces that it reads at once, special tokens included


def load_transformer(
    name: str, auto_class: Literal["AutoModel", "AutoModelForSequenceClassification"], role: str
) -> Transformer:
    """`name` is a folder or a hub id, and `role` is what messages call the model."""
    with needing_extra("transformers", role):
        import transformers
    with _as_model_error(f"{role} {name}"), _quietly(transformers.logging):
        _refuse_code(transformers.PretrainedConfig.get_config_dict(name)[0])
        config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
        with _as_model_error("its tokeniser"):
            tokeniser = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        _check_tokeniser(tokeniser, config)
        with _as_model_error("its weights"):
            network, report = getattr(transformers, auto_class).from_pretrained(
                name,
                config=config,
                use_safetensors=True,
                trust_remote_code=False,
                dtype=torch.float32,
                output_loading_info=True,
                ignore_mismatched_sizes=True,  # so that they are reported, and named below
            )
        _check_weights(report, needs_pooler=auto_class != "AutoModel")
    return Transformer(network.eval(), tokeniser, _window(network, tokeniser))


@contextmanager
def _as_model_error(what: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # a damaged file can fail anywhere in the library
        raise ModelError(f"cannot load {what}: {explain_failure(error)}") from error


@contextmanager
def _quietly(logging: Any) -> Iterator[None]:
    """The library's load report would repeat, in a table, what the checks here say in a line."""
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)


def _refuse_code(config: dict[str, Any]) -> None:
    """A config may name Python files of its own, or a kernel to fetch from the hub."""
    for key, value in config.items():
        if key == "auto_map" or ("_implementation" in key and "/" in str(value)):
            raise ModelError(f"its config asks for custom code ({key}), which treewise never runs")
        if isinstance(value, dict):
            _refuse_code(value)


def _check_tokeniser(tokeniser: Any, config: Any) -> None:
    """Where the files are missing, the library makes up a tokeniser that knows no word."""
    pieces = tokeniser.get_vocab().keys() - set(tokeniser.all_special_tokens)
    if not any(character.isalnum() for piece in pieces for character in piece):
        raise ModelError("it has no tokeniser; save one beside the weights, with save_pretrained")
    if tokeniser.vocab_size > getattr(config, "vocab_size", tokeniser.vocab_size):
        raise ModelError("its tokeniser is another model's: it has more pieces than the weights")


def _check_weights(report: dict[str, Any], needs_pooler: bool) -> None:
    """The library would fill in, at random, whatever is missing or has the wrong shape."""
    mismatched = [key if isinstance(key, str) else key[0] for key in report["mismatched_keys"]]
    for key in sorted([*report["missing_keys"], *mismatched]):
        if needs_pooler or not key.startswith("pooler."):
            raise ModelError(f"its weights have no {key} that fits its config")


def _window(network: Any, tokeniser: Any) -> int | None:
    positions = getattr(network.config, "max_position_embeddings", None) or _NO_LIMIT
    table = getattr(getattr(network.base_model, "embeddings", None), "position_embeddings", None)
    if (padding := getattr(table, "padding_idx", None)) is not None:
        positions -= padding + 1  # RoBERTa and its kin count positions from after the padding's
    limits = (positions, tokeniser.model_max_length)
    return min((int(limit) for limit in limits if 0 < limit < _NO_LIMIT), default=None)
