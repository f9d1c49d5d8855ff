"""The three ways to run an agent (a session, a plain model, an eval), and a run's result."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from ..model.usage import Unfinished, Usage
from ..system.errors import BadInput
from ..system.processes import ProcessResult
from .reports import Conversation


class Invocation(NamedTuple):
    """How to start an agent: the arguments after its program, extra variables and its input."""

    arguments: list[str]
    environment: Mapping[str, str] = {}
    stdin: str = ""


class LaunchRequest(NamedTuple):
    """An interactive session to start or resume."""

    model: str
    effort: str
    folder: str
    """This launch's own, for any files that it needs."""
    home: str
    resume: Conversation | None
    system_text: str
    """On a resume, an agent keeps the text that it had until it compacts or starts afresh."""
    markers: Mapping[str, str]
    """Variables that the agent's own commands must see."""
    prompt: str = ""
    """The first message, also on a resume. It must not be read as a flag or a subcommand."""
    workplace: str = "."
    """The folder in which it starts, whose settings may have ktw's hooks already."""


class PlainRequest(NamedTuple):
    """One prompt for an agent that serves as a plain model."""

    model: str
    """Empty for the agent's own default."""
    system: str
    prompt: str
    run: Callable[[list[str]], ProcessResult]
    """Runs the agent's program with other arguments, to look something up first."""
    start: Path
    """The empty folder in which it runs."""
    own: Path
    """For the agent's settings and records. Both are removed afterwards."""
    environment: Mapping[str, str]


class LookupFailed(Exception):
    """What `PlainRequest.run` printed cannot be used."""

    def __init__(self, done: ProcessResult) -> None:
        self.done = done


class EvalFolders(NamedTuple):
    """The temporary folders in which an agent works on one question of an eval."""

    folder: Path
    """Holds all the others."""
    data: Path
    start: Path
    """The project's root, in `data`."""
    cache: Path
    own: Path
    """For the agent's settings and records."""
    environment: dict[str, str]
    ktw_commands: tuple[str, ...]
    """The `ktw` commands that it may run. Empty if it has no `ktw`."""
    hook_program: str = ""
    """The `ktw` that answers its hooks, quoted for a shell. Empty if it has no hooks."""


class EvalRequest(NamedTuple):
    """One question of an eval."""

    model: str
    effort: str
    max_turns: int | None
    prompt: str
    home: Path
    """The user's own, from which only the login may be taken."""
    place: EvalFolders


class HeadlessResult(NamedTuple):
    """What a headless run printed. A figure that it does not report is None."""

    answer: str | None = None
    """None if the agent failed, or its output breaks off."""
    failure: str = ""
    usage: Usage | None = None
    context: int | None = None
    """The tokens of the request that the answer replied to, cached or not."""
    calls: tuple[str, ...] = ()
    turns: int | None = None
    """The model's responses, without those of subagents."""
    is_out_of_turns: bool = False
    unfinished: Unfinished | None = None
    """Why there is no answer, if the model's stop reason says."""
    fallback: str = ""
    """The model that answered, if it is not the one that was asked."""


def user_settings(path: Path, parse: Callable[[str], Any], *keys: str) -> dict[str, Any]:
    """The settings file in an agent's home: these keys of it, if any are given."""
    try:
        values = dict(parse(path.read_text(encoding="utf-8-sig")))
    except FileNotFoundError:
        return {}
    except (OSError, ValueError, TypeError) as error:
        raise BadInput(f"{path} cannot be read ({error}); fix it") from None
    return {key: values[key] for key in keys or values if key in values}
