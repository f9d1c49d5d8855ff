"""Putting a run's results into the repository, for reviewers. Transcripts stay private."""

import os
import tempfile
from pathlib import Path

from ..errors import BadInput
from ..repo import files, store
from .folders import EXPORTS
from .log import as_json
from .results import Results
from .run import Run, saving
from .runs import Standing
from .scrubbing import Scrubber
from .stored import MANIFEST, SAMPLES, STATUS, SUMMARY, Manifest, Status, json_line
from .summary import summary_text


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
    scrubber, results = Scrubber(root), Results(run).read()
    lines = []
    for mark in results.marks.values():
        sample = results.sample(mark)
        sample.detail.transcript = ""
        lines.append(json_line(scrubber.value(as_json(sample))))
    config = {key: _file_name(value) for key, value in manifest.config.items()}
    manifest = Manifest(**scrubber.value(manifest.model_dump() | {"config": config}))
    status = Status(**scrubber.value(status.model_dump()))
    texts = {SAMPLES: b"".join(lines).decode(), STATUS: status.text(), MANIFEST: manifest.text()}
    folder = f"{EXPORTS}/{manifest.id}"
    if os.path.islink(place := os.path.join(root, folder)):
        raise BadInput(f"{place} is a symlink; make it a real folder")
    texts[SUMMARY] = _summary_of(texts, status)
    store.write_all(root, {f"{folder}/{n}": text for n, text in texts.items()}, overwrite=True)
    return folder


def _summary_of(texts: dict[str, str], status: Status) -> str:
    """Made from the files as they are exported, so that it says no more than they do."""
    with saving(tempfile.gettempdir()), tempfile.TemporaryDirectory(prefix="ktw-") as draft:
        for name, text in texts.items():
            Path(draft, name).write_bytes(text.encode())
        return summary_text(Results(Run(draft, within=os.path.realpath(draft))).read(), status)


def _file_name(value: object) -> object:
    return os.path.basename(value) if isinstance(value, str) and os.path.isabs(value) else value
