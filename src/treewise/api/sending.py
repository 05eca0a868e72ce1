"""Carry a model to another process, which may be on a machine without its folder."""

import tempfile
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from treewise.api.judging import open_predictor
from treewise.judging.judge import Judge
from treewise.model.folder import model_files


@dataclass(frozen=True)
class PicklableJudge:
    """Pickles as a model folder's files, which are small, and unpickles as a plain `Judge`."""

    judge: Judge

    def __reduce__(self) -> tuple[object, ...]:
        options = {field.name: getattr(self.judge, field.name) for field in fields(self.judge)}
        predictor = options.pop("predictor")
        return _unpack, (model_files(predictor), str(predictor.device), options)


def _unpack(files: dict[str, bytes], device: str, options: dict[str, Any]) -> Judge:
    with tempfile.TemporaryDirectory() as folder:
        for name, content in files.items():
            Path(folder, name).write_bytes(content)
        return Judge(predictor=open_predictor(folder, device, max_tokens=None), **options)
