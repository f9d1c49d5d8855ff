import gc
import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from textual.css import stylesheet

from ktw_tui.core.index.workspace import Workspace
from tests.sessions import StandIns
from tests.support import SOURCE_ROOT, Folder, lacking, require
from tests.terminal import Terminal

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# A shell's background job ignores it, and so would every process that a test starts.
signal.signal(signal.SIGINT, signal.default_int_handler)

# By default a seventh of the tests' time goes into collecting garbage.
gc.set_threshold(100_000, 20, 5)

_AMBIENT = (
    "GIT_",
    "XDG_",
    "GITHUB_ACTIONS",
    "NO_COLOR",
    "EDITOR",
    "VISUAL",
    "DISPLAY",
    "WAYLAND_",
    "ANTHROPIC_",
    "OPENAI_",
    "CLAUDE",
    "CODEX_",
    "GEMINI_",
    "GOOGLE_",
    "HF_",
    "KTW_MANAGED_TOPIC",
)


def _scratch():
    """In memory where there is room: on a disk, syncing and deleting files take a minute."""
    if os.access("/dev/shm", os.W_OK):
        status = os.statvfs("/dev/shm")
        if status.f_bavail * status.f_frsize > 4e9 and not status.f_flag & os.ST_NOEXEC:
            return "/dev/shm"
    return "/tmp"


_SCRATCH = _scratch()
os.environ.setdefault("PYTEST_DEBUG_TEMPROOT", _SCRATCH)


def pytest_collection_finish():
    gc.freeze()


def pytest_sessionfinish():
    """Pytest and Python would go through the whole heap several times on their way out."""
    gc.freeze()


@pytest.fixture(autouse=True, scope="session")
def stylesheets_parsed_once():
    """Textual remembers them only for the life of one app."""
    parse, known = stylesheet.parse, {}

    def remembered(*source, variable_tokens, **options):
        values = [(name, *(t.value for t in tokens)) for name, tokens in variable_tokens.items()]
        if (key := (*source, *options.items(), *values)) not in known:
            known[key] = list(parse(*source, variable_tokens=variable_tokens, **options))
        return known[key]

    stylesheet.parse = remembered


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """No test reads or writes the user's own cache, state or git config."""
    home = tmp_path_factory.mktemp("home")
    for name in [name for name in os.environ if name.startswith(_AMBIENT)]:
        monkeypatch.delenv(name)
    for kind in ("CACHE", "CONFIG", "STATE"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(home / kind.lower()))
    (home / "gitconfig").write_text(
        "[user]\nname = Test Author\nemail = test@example.org\n[gc]\nauto = 0\n"
        "[maintenance]\nauto = false\n"
    )
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(home / "gitconfig"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("KTW_HOOKS", "off")  # Or each setup and launch would start a build.
    monkeypatch.setenv("GEMINI_CLI_HOME", str(home))
    monkeypatch.setenv("HF_ENDPOINT", "no-hub-in-tests")
    return home


def _runs_real_agents(request):
    """Codex's sandbox has a /dev of its own, and so sees nothing in /dev/shm."""
    return hasattr(request.module, "run_offline")


def pytest_itemcollected(item):
    if _runs_real_agents(item):
        item.add_marker("real_agents")


@pytest.fixture
def tmp_path(request, tmp_path):
    if _runs_real_agents(request):
        tmp_path = Path(tempfile.mkdtemp(prefix="ktw", dir="/tmp")).resolve()
        request.addfinalizer(lambda: shutil.rmtree(tmp_path, ignore_errors=True))
    return tmp_path


@pytest.fixture(autouse=True)
def runtime_folder(request, monkeypatch):
    """Holds the test's own tmux servers. Not under `tmp_path`, which is too long for a socket."""
    parent = "/tmp" if _runs_real_agents(request) else _SCRATCH
    folder = Path(tempfile.mkdtemp(prefix="ktw", dir=parent))
    monkeypatch.setenv("KTW_RUNTIME_DIR", str(folder))
    yield folder
    monkeypatch.undo()
    for socket in folder.glob("*/*.tmux"):
        subprocess.run(["tmux", "-S", socket, "kill-server"], capture_output=True)
    shutil.rmtree(folder, ignore_errors=True)


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def folder(tmp_path):
    """An empty folder without git."""
    return Folder(tmp_path / "project")


@pytest.fixture
def repo(folder):
    """An empty git repository."""
    return folder.init()


@pytest.fixture
def agents(repo, tmp_path, monkeypatch):
    """The repository, set up to launch the stand-in agent."""
    require("tmux")
    stand_ins = StandIns(repo, tmp_path / "agents")
    for name, value in stand_ins.environment.items():
        monkeypatch.setenv(name, value)
    return stand_ins


@pytest.fixture
def model_folder():
    folder = SOURCE_ROOT / "build/cache/keep-the-why/embed"
    if not (folder / "name").exists():
        lacking("the embedding model is not downloaded; run `make model`")
    return folder


@pytest.fixture
def embeddings(model_folder, private_home):
    """The model is installed, and has made no vector yet."""
    installed = private_home / "cache/keep-the-why/embed"
    installed.mkdir(parents=True)
    for name in ("model.onnx", "tokenizer.json", "name"):
        shutil.copy(model_folder / name, installed)
    return installed


@pytest.fixture
def workspace():
    """Opens a Folder or a path."""
    opened = []

    def open_workspace(place, **options):
        opened.append(Workspace(str(getattr(place, "path", place)), **options))
        return opened[-1]

    yield open_workspace
    for one in opened:
        one.close()


@pytest.fixture(scope="session")
def data():
    """The folder of the real data that docs/benchmarks.md describes."""
    if not os.environ.get("KTW_TEST_DATA"):
        pytest.skip("KTW_TEST_DATA does not name the folder of the real data")
    return Path(os.environ["KTW_TEST_DATA"])


@pytest.fixture
def ktw_tui(runtime_folder):
    """Starts the workbench. The runtime folder's fixture ends every server that is named so."""
    require("tmux")

    def start(*arguments, **options):
        return Terminal(f"{tempfile.mkdtemp(dir=runtime_folder)}/user.tmux", *arguments, **options)

    return start
