"""Find a model's folder on disk, or fetch it from the Hugging Face Hub."""

import os
import re
from contextlib import suppress
from pathlib import Path

from treewise.data.files import PathLike
from treewise.errors import ModelError
from treewise.model.folder import (
    BUNDLED_MODEL_FOLDER,
    CARD,
    CONFIG,
    VOCABULARY,
    WEIGHTS,
    check_format_version,
)

_HUB_ID = re.compile(r"(?P<name>(?P<owner>\w[\w.-]*)/\w[\w.-]*)(?:@(?P<revision>[\w./-]+))?")


def find_folder(model: PathLike | None) -> Path:
    """`owner/name` is a hub id only if there is no folder `owner`, so that a typo stays local."""
    if model is None:
        return BUNDLED_MODEL_FOLDER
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
        with suppress(EntryNotFoundError):
            fetch(CARD, folder.name)
    except ModelError:
        raise
    except Exception as error:  # the hub's errors share no base with those of its HTTP client
        cause = next(iter(str(error).strip().splitlines()), type(error).__name__)
        raise ModelError(f"{model} is no folder, and the hub did not give it: {cause}") from error
    return folder
