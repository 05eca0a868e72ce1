"""Find a model's folder on disk, or fetch it from the Hugging Face Hub.

The hub is asked for `owner/name` only if nothing on disk is called `owner`.
"""

import os
import re
from contextlib import suppress
from pathlib import Path

from treewise.data.files import PathLike
from treewise.errors import ModelError
from treewise.model.folder import (
    BUNDLED_MODELS,
    CARD,
    CONFIG,
    LICENCE,
    VOCABULARY,
    WEIGHTS,
    check_format_version,
)

_HUB_ID = re.compile(r"(?P<name>(?P<owner>\w[\w.-]*)/\w[\w.-]*)(?:@(?P<revision>[\w./-]+))?")

_LOG_IN = "run `hf auth login` or set HF_TOKEN"
# By the name of the error's class, as these differ between the hub library's versions.
_ADVICE = {
    "GatedRepoError": f"the model is gated; accept its terms on its page, then {_LOG_IN}",
    "RepositoryNotFoundError": f"no public model has that name; if it is private, {_LOG_IN}",
    "DisabledRepoError": "the model has been disabled on the hub",
    "RevisionNotFoundError": "the model has no such branch, tag or commit; check what follows @",
    "LocalEntryNotFoundError": (
        "the hub cannot be reached, and the cache has no copy; check the name, the connection "
        "and HF_HUB_OFFLINE"
    ),
    "EntryNotFoundError": (
        "a file of a treewise model is missing there; give any other NLI model as --fallback"
    ),
    "HFValidationError": "there is no such folder, and that is not a name on the hub",
}


def find_folder(model: PathLike | None) -> Path:
    """`owner/name` is a hub id only if there is no folder `owner`, so that a typo stays local."""
    if model is None:
        return BUNDLED_MODELS["default"]
    if model in BUNDLED_MODELS and not Path(model, CONFIG).exists():  # a user's own folder wins
        return BUNDLED_MODELS[str(model)]
    hub_id = _HUB_ID.fullmatch(model) if isinstance(model, str) else None
    if hub_id is None or os.path.lexists(hub_id["owner"]):
        return Path(model)

    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import EntryNotFoundError

    def fetch(file: str, revision: str | None) -> Path:
        return Path(hf_hub_download(hub_id["name"], file, revision=revision))

    try:
        folder = fetch(CONFIG, hub_id["revision"]).parent
        check_format_version(folder, name=str(model))  # before any large file is fetched
        for file in (VOCABULARY, WEIGHTS):
            fetch(file, folder.name)  # the folder is named after its commit
        for file in (CARD, LICENCE):
            with suppress(EntryNotFoundError):
                fetch(file, folder.name)
    except ModelError:
        raise
    except Exception as error:  # the hub's errors share no base with those of its HTTP client
        cause = explain_failure(error)
        raise ModelError(f"{model} is no folder, and the hub did not give it: {cause}") from error
    return folder


def explain_failure(error: BaseException) -> str:
    """One line on why a model did not load, with what to do if the hub is the cause."""
    cause: BaseException | None = error
    while cause and not isinstance(error, ModelError):  # transformers wraps the hub's errors
        for kind in type(cause).__mro__:
            if kind.__name__ in _ADVICE:
                return _ADVICE[kind.__name__]
        if getattr(getattr(cause, "response", None), "status_code", None) in (401, 403):
            return f"the hub refused access; {_LOG_IN} with a token that may read the model"
        cause = cause.__cause__ or cause.__context__
    return next(iter(str(error).strip().splitlines()), type(error).__name__)
