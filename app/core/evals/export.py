"""Putting a run's results into the repository, for reviewers. Transcripts stay private."""

import os
import shutil

from ..errors import BadInput
from ..repo import files, store
from .folders import EXPORTS
from .log import as_json
from .results import Results
from .run import Run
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
    folder = f"{EXPORTS}/{manifest.id}"
    texts = {SAMPLES: b"".join(lines).decode(), STATUS: status.text(), MANIFEST: manifest.text()}
    place = os.path.join(root, folder)
    is_new = not os.path.lexists(place)
    try:
        for file, text in texts.items():
            store.write(root, f"{folder}/{file}", text, overwrite=True)
        exported = Results(Run(place, within=root)).read()
        store.write(root, f"{folder}/{SUMMARY}", summary_text(exported, status), overwrite=True)
    except BadInput:
        if is_new:
            shutil.rmtree(place, ignore_errors=True)
        raise
    return folder


def _file_name(value: object) -> object:
    return os.path.basename(value) if isinstance(value, str) and os.path.isabs(value) else value
