"""Check the options of `treewise.load`, and build the predictor and judge that they describe."""

from dataclasses import replace

from treewise.api.facts import Facts, read_facts
from treewise.data.files import PathLike
from treewise.errors import ConfigError
from treewise.judging.fallback import TransformerFallback
from treewise.judging.judge import Judge
from treewise.model.config import DEFAULT_MAX_TOKENS, LOGIC_LABELS, LogicConfig
from treewise.model.devices import choose_device
from treewise.model.folder import BUNDLED_MODELS, load_folder
from treewise.model.hub import find_folder
from treewise.model.predictor import Predictor


def open_predictor(
    model: PathLike | None, device: str, max_tokens: int | None, task: str | None = None
) -> Predictor:
    place, limit = choose_device(device), token_limit(max_tokens)
    predictor = load_folder(find_folder(model))
    predictor.network.to(place)
    if task is not None:
        predictor = predictor.for_task(task)
    if max_tokens is None:
        return predictor
    tokeniser = predictor.config.tokeniser.model_copy(update={"max_tokens": limit})
    return replace(predictor, config=predictor.config.model_copy(update={"tokeniser": tokeniser}))


def for_texts_alone(predictor: Predictor) -> Predictor:
    """A network that has only ever read pairs gives poor vectors of one text, so another may."""
    config = predictor.config
    if config.texts_alone is None:
        return predictor
    other = load_folder(BUNDLED_MODELS[config.texts_alone])
    other.network.to(predictor.device)
    return replace(other, config=other.config.model_copy(update={"tokeniser": config.tokeniser}))


def token_limit(max_tokens: int | None) -> int:
    if max_tokens is not None and (not isinstance(max_tokens, int) or max_tokens < 1):
        raise ConfigError(f"--max-tokens must be a whole number above 0, not {max_tokens!r}")
    return max_tokens or DEFAULT_MAX_TOKENS


def make_judge(
    predictor: Predictor,
    *,
    logic: bool | None,
    logic_only: bool,
    facts: Facts | None,
    fallback: str | None,
    min_confidence: float,
) -> Judge:
    if not 0 <= min_confidence <= 1:
        raise ConfigError(f"--min-confidence must be from 0 to 1, not {min_confidence}")
    for name, is_given in (("--logic-only", logic_only), ("--facts", facts is not None)):
        if is_given and logic is False:
            raise ConfigError(f"{name} and --no-logic cannot go together")
    if logic_only and fallback:
        raise ConfigError("--logic-only and --fallback cannot go together")
    config = predictor.config
    if logic and (config.labels != LOGIC_LABELS or config.network.n_texts != 2):
        raise ConfigError(f"logic needs a model of pairs with the labels {', '.join(LOGIC_LABELS)}")
    calibration = None if logic is False else config.logic or (LogicConfig() if logic else None)
    if (logic_only or fallback or facts is not None) and not (config.logic or logic):
        raise ConfigError("this model uses no logic; train it with --set logic=true")
    return Judge(
        predictor=predictor,
        logic=calibration,
        facts=() if facts is None else tuple(read_facts(facts)),
        fallback=TransformerFallback(fallback, predictor.device) if fallback else None,
        logic_only=logic_only,
        min_confidence=min_confidence,
    )
