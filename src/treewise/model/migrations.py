"""All that the package knows of earlier folder formats. The rest reads only the present one.

Formats 1 and 2 are migrated to 3 as they load. A format 1 checkpoint cannot notice changed word
vectors.
"""

from typing import Any

from treewise.model.config import FORMAT_VERSION

Json = dict[str, Any]


def migrate_config(config: Json) -> Json:
    """Formats 1 and 2 may have `cues` under a task's logic, which nothing reads.

    Their `checks_proofs` says whether the network may be trusted where a proof just failed.
    """
    if config["format_version"] not in (1, 2):
        return config
    others = config.get("other_tasks")
    for task in (config, *(others if isinstance(others, list) else ())):
        if isinstance(task, dict) and isinstance(task.get("logic"), dict):
            task["logic"].pop("cues", None)
            is_trusted = task["logic"].pop("checks_proofs", False) is True
            task["logic"]["near_miss_precision"] = float(is_trusted)
    return config | {"format_version": FORMAT_VERSION}


def migrate_digests(metadata: dict[str, str], version: int, checksum: str) -> str:
    """Format 1 has the vocabulary's digest, and no checksum of the weights."""
    if version == 1 and "vocabulary" in metadata:
        return f"{metadata['vocabulary']} {checksum}"
    return metadata.get("digests", "")


def migrate_identity(identity: Json, defaults: Json, present: Json) -> Json:
    """What a checkpoint says of its run. A setting that a release lacked had its default.

    Format 1 has no digest of the word vectors that another processor could reproduce.
    """
    return defaults | {"word vectors": present["word vectors"]} | identity
