"""Putting a run's results into the repository, for reviewers. Transcripts stay private."""

import os
from functools import lru_cache
from typing import Any

from ..errors import BadInput
from ..masking import Masker
from ..repo import files, store
from .folders import EXPORTS
from .log import as_json
from .results import Results
from .run import Run
from .runs import Standing
from .stored import MANIFEST, SAMPLES, STATUS, SUMMARY, Manifest, Status, json_line
from .summary import summary_text


class _Scrubber:
    """Masks secrets, and the paths of this machine."""

    def __init__(self, root: str) -> None:
        self._places = {f"{root}/": "", f"{os.path.expanduser('~').rstrip('/')}/": "~/"}
        self._places.pop("/", None)
        self._text = lru_cache(maxsize=100_000)(self._scrubbed)

    def _scrubbed(self, text: str) -> str:
        for place, shown in self._places.items():
            text = text.replace(place, shown)
        return Masker().text(text)

    def value(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {name: self.value(one) for name, one in value.items()}
        if isinstance(value, list | tuple):
            return type(value)(map(self.value, value))
        return self._text(value) if isinstance(value, str) else value


def export(root: str, standing: Standing) -> str:
    """Returns its folder, from the root. Exporting again, after a resume, replaces the files."""
    run, manifest, status, _ = standing
    name = f"run {manifest.short_id}"
    if not run.is_private:
        raise BadInput(f"{name} is an export already")
    if standing.is_running:
        raise BadInput(f"{name} is still running; wait for it, or cancel it")
    if os.path.getsize(run.samples) > files.MAX_FILE_BYTES:
        limit = files.MAX_FILE_BYTES // 1_000_000
        raise BadInput(f"{name} has over {limit} MB of samples; share {run.folder / SUMMARY}")
    scrubber, results = _Scrubber(root), Results(run).read()
    lines = []
    for mark in results.marks.values():
        sample = results.sample(mark)
        sample.detail.transcript = ""
        lines.append(json_line(scrubber.value(as_json(sample))))
    config = {key: _file_name(value) for key, value in manifest.config.items()}
    manifest = Manifest(**scrubber.value(manifest.model_dump() | {"config": config}))
    status = Status(**scrubber.value(status.model_dump()))
    folder = f"{EXPORTS}/{manifest.id}"
    texts = {SAMPLES: b"".join(lines).decode(), STATUS: status.text(), MANIFEST: manifest.text()}
    for file, text in texts.items():
        store.write(root, f"{folder}/{file}", text, overwrite=True)
    exported = Results(Run(os.path.join(root, folder), within=root)).read()
    store.write(root, f"{folder}/{SUMMARY}", summary_text(exported, status), overwrite=True)
    return folder


def _file_name(value: object) -> object:
    return os.path.basename(value) if isinstance(value, str) and os.path.isabs(value) else value
