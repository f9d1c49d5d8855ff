"""Getting the model, once: from its hub, or from a folder."""

import hashlib
import os
import shutil
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from ...system import atomic
from ...system.errors import BadInput
from ...system.lock import Lock
from . import locations

Progress = Callable[[str], None]

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_FILES = {
    locations.MODEL: (
        "onnx/model_quantized.onnx",
        "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    ),
    locations.TOKENIZER: (
        "tokenizer.json",
        "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    ),
}
_SILENT_SECONDS, _MAX_SECONDS = 10, 600
_ADVICE = "try again, or give a copy with `ktw cache --embed --model DIR`"


def ensure(progress: Progress) -> None:
    locations.require_extra()
    if not locations.has_model():
        with _lock().held(wait=True):
            if not locations.has_model():
                _install(lambda name, target: _download(name, target, progress))


def install_from(folder: str) -> None:
    """One laid out as on the hub, or flat."""
    locations.require_extra()

    def copy(name: str, target: Path) -> None:
        on_hub = _FILES[name][0]
        spellings = dict.fromkeys([on_hub, os.path.basename(on_hub), name, f"onnx/{name}"])
        found = [path for one in spellings if (path := Path(folder, one)).is_file()]
        if not found:
            raise BadInput(f"{folder} has no {' or '.join(spellings)}; give a copy of {REPOSITORY}")
        shutil.copyfile(found[0], target)

    with _lock().held(wait=True):
        _install(copy)


def _lock() -> Lock:
    return Lock(locations.path("model.lock"), "the embedding model's download", _MAX_SECONDS)


def _install(fetch: Callable[[str, Path], None]) -> None:
    """The name comes last and stands for the content, so no vector is taken for another's."""
    from .encoder import Encoder

    with tempfile.TemporaryDirectory(dir=locations.folder()) as draft:
        for name in _FILES:
            fetch(name, Path(draft, name))
        Encoder(draft).encode("Does it work?")
        content = "".join(_sha256(Path(draft, name)) for name in _FILES)
        Path(locations.path(locations.NAME)).unlink(missing_ok=True)
        for name in _FILES:
            atomic.move(Path(draft, name), locations.path(name))
    atomic.write(locations.path(locations.NAME), hashlib.sha256(content.encode()).hexdigest()[:16])


def _sha256(path: Path) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _download(name: str, target: Path, progress: Progress) -> None:
    import httpx2

    on_hub, expected = _FILES[name]
    hub = os.environ.get("HF_ENDPOINT") or "https://huggingface.co"
    url = f"{hub.rstrip('/')}/{REPOSITORY}/resolve/{_REVISION}/{on_hub}"
    deadline = time.monotonic() + _MAX_SECONDS
    progress(f"downloading {REPOSITORY}")
    try:
        request = httpx2.stream("GET", url, follow_redirects=True, timeout=_SILENT_SECONDS)
        with request as response, open(target, "wb") as file:
            for chunk in response.raise_for_status().iter_bytes():
                file.write(chunk)
                progress(f"downloading {REPOSITORY}: {file.tell() / 1e6:.0f} MB of {name}")
                if time.monotonic() > deadline:
                    raise httpx2.ReadTimeout(f"it took over {_MAX_SECONDS} seconds")
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        cause = str(error).partition("\n")[0] or type(error).__name__
        raise BadInput(f"{REPOSITORY} could not be downloaded ({cause}); {_ADVICE}") from None
    if _sha256(target) != expected:
        raise BadInput(f"the download of {on_hub} is not the expected file; {_ADVICE}")
