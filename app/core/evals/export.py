"""Putting a run's results into the repository, for reviewers. Transcripts stay private."""

import os
import shutil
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
    folder, draft = f"{EXPORTS}/{manifest.id}", f"{EXPORTS}/.{manifest.id}"
    drafted = Run(os.path.join(root, draft), within=root)
    with store.locked(root):
        try:
            for file, text in texts.items():
                store.write(root, f"{draft}/{file}", text, overwrite=True)
            summary = summary_text(Results(drafted).read(), status)
            store.write(root, f"{draft}/{SUMMARY}", summary, overwrite=True)
            _publish(drafted.folder, Path(root, folder))
        finally:
            if files.is_within(os.path.realpath(drafted.folder), root):
                shutil.rmtree(drafted.folder, ignore_errors=True)
    return folder


def _publish(draft: Path, place: Path) -> None:
    """By renaming alone, which needs no room. Other files in an earlier export stay."""
    if place.is_symlink():
        raise BadInput(f"{place} is a symlink; make it a real folder")
    with saving(place):
        if place.exists():
            for name in (SAMPLES, SUMMARY, STATUS, MANIFEST):
                (draft / name).replace(place / name)
        else:
            draft.rename(place)


def _file_name(value: object) -> object:
    return os.path.basename(value) if isinstance(value, str) and os.path.isabs(value) else value
