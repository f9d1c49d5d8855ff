"""The one way to run git: with a time limit, and with git's own words for a failure.

It does not use `subprocess`, since importing that takes a visible share of a search.
"""

import contextlib
import io
import os
import select
import time
from collections.abc import Collection, Mapping, Sequence

from ..errors import BadInput
from ..text import encodable, printable, shorten

TIME_LIMIT_SECONDS = 120.0

# Inside a git hook these point at the hook's repository, whichever folder is asked about.
_AMBIENT = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_LITERAL_PATHSPECS",
    "GIT_GLOB_PATHSPECS",
    "GIT_NOGLOB_PATHSPECS",
    "GIT_ICASE_PATHSPECS",
)
_UNATTENDED = {"GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0"}
# A partial clone would fetch what it lacks. The second variable stops a git too old for the first.
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}
# The user's settings that would start a program, or change what is parsed here.
_SETTINGS = (
    "core.fsmonitor=false",
    "color.ui=false",
    # Or `git diff` locks and rewrites the index, whatever GIT_OPTIONAL_LOCKS says.
    "diff.autoRefreshIndex=false",
    "i18n.logOutputEncoding=UTF-8",
    "log.follow=false",
    "log.showRoot=true",
    "log.showSignature=false",
)
_SIGKILL = 9
_CHUNK = 1 << 20
_MAX_REASON = 400


class GitError(BadInput):
    """Git failed, is missing, or ran out of time."""

    def __init__(self, command: str, reason: str, code: int | None = None) -> None:
        fix = "; install a newer git" * ("unknown repository extension" in reason)
        super().__init__(f"git {command} failed: {reason}{fix}")
        self.reason = reason
        """In git's own words, on one line."""
        self.code = code
        """None if it did not start, or did not end in time."""


class GitMissing(GitError):
    """Git is not installed. Outside a repository that is not an error."""


class GitCall:
    """A running git process. To run several at once, start all before reading any `output`."""

    def __init__(
        self,
        folder: str,
        arguments: Sequence[str],
        *,
        stdin: bytes = b"",
        variables: Mapping[str, str] = {},
        seconds: float | None = None,
        online: bool = False,
        spool: str = "",
    ) -> None:
        """Git waits when its pipe is full. Given a folder to `spool` in, it prints to a file."""
        self._spool = _unnamed_file(spool) if spool else None
        self._name = _command_name(arguments)
        self._stdin, self._seconds = stdin, seconds or TIME_LIMIT_SECONDS
        self.code: int | None = None
        self._child = 0
        self._error: GitError | None = None
        env = environment() | _UNATTENDED | ({} if online else _OFFLINE) | dict(variables)
        pipes = [os.pipe() for _ in range(3)]
        self._pipes = [pipes[0][1], pipes[1][0], pipes[2][0]]
        theirs = [pipes[0][0], pipes[1][1], pipes[2][1]]
        streams = [(os.POSIX_SPAWN_DUP2, end, number) for number, end in enumerate(theirs)]
        if self._spool:
            streams[1] = (os.POSIX_SPAWN_DUP2, self._spool.fileno(), 1)
        settings = [word for setting in _SETTINGS for word in ("-c", setting)]
        try:
            self._child = _spawn(["git", "-C", folder, *settings, *arguments], env, streams)
        except FileNotFoundError:
            self._error = GitMissing(self._name, "git is not installed, or not on PATH")
        except (OSError, ValueError) as error:
            self._error = GitError(self._name, f"git could not be started ({error})")
        for end in theirs:
            os.close(end)

    def output(self, *, ok: Collection[int] = (0,), limit: int | None = None) -> bytes:
        """Raises GitError unless the exit code is one of `ok`. At `limit` bytes, git is ended."""
        try:
            if self._error:
                raise self._error
            deadline = time.monotonic() + self._seconds
            printed, stderr = self._exchange(deadline, limit)
            if limit and len(printed) >= limit:
                return printed[:limit]
            self.code = self._wait(deadline)
            self._child = 0
            if self._spool:
                self._spool.seek(0)
                printed = self._spool.read()
        finally:
            self.close()
        if self.code not in ok:
            raise GitError(self._name, _one_line(stderr) or f"exit code {self.code}", self.code)
        return printed

    def _seconds_left(self, deadline: float) -> float:
        if (seconds := deadline - time.monotonic()) <= 0:
            raise GitError(self._name, f"no answer within {self._seconds:g} seconds")
        return seconds

    def _wait(self, deadline: float) -> int:
        pause = 0.00005
        while not (ended := os.waitpid(self._child, os.WNOHANG))[0]:
            time.sleep(min(pause := pause * 1.5, self._seconds_left(deadline)))
        return os.waitstatus_to_exitcode(ended[1])

    def _exchange(self, deadline: float, limit: int | None) -> tuple[bytes, bytes]:
        stdin, stdout, stderr = self._pipes
        unsent = memoryview(self._stdin)
        received: dict[int, list[bytes]] = {stdout: [], stderr: []}
        os.set_blocking(stdin, False)
        poll = select.poll()
        for end in self._pipes:
            poll.register(end, select.POLLOUT if end == stdin else select.POLLIN)
        size = 0
        while self._pipes and not (limit and size >= limit):
            for end, _ in poll.poll(self._seconds_left(deadline) * 1000):
                if end == stdin:
                    try:
                        unsent = unsent[os.write(end, unsent[:_CHUNK]) :]
                    except BrokenPipeError:
                        unsent = unsent[:0]
                    is_done = not unsent
                else:
                    received[end].append(os.read(end, _CHUNK))
                    size += len(received[end][-1]) * (end == stdout)
                    is_done = not received[end][-1]
                if is_done:
                    poll.unregister(end)
                    self._pipes.remove(end)
                    os.close(end)
        return b"".join(received[stdout]), b"".join(received[stderr])

    def close(self) -> None:
        """Ends it, if it still runs."""
        while self._pipes:
            os.close(self._pipes.pop())
        if self._spool:
            self._spool.close()
        if self._child:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._child, _SIGKILL)
            os.waitpid(self._child, 0)
            self._child = 0


def run(
    folder: str,
    *arguments: str,
    stdin: bytes = b"",
    variables: Mapping[str, str] = {},
    seconds: float | None = None,
    online: bool = False,
) -> str:
    """The output, decoded as file names are. Raises GitError."""
    call = GitCall(
        folder, arguments, stdin=stdin, variables=variables, seconds=seconds, online=online
    )
    return os.fsdecode(call.output())


def ask(folder: str, *arguments: str) -> str | None:
    """A one-line answer, fit to be stored. None for git's exit code 1, which means no.

    That is how `rev-parse --verify --quiet`, `config`, `check-ignore` and `merge-base` say it.
    """
    call = GitCall(folder, arguments)
    answer = encodable(os.fsdecode(call.output(ok=(0, 1)))).strip()
    return None if call.code else answer


def commit_named(folder: str, name: str) -> str | None:
    """The full hash of a branch, tag or other revision that a user gave."""
    if not name.isprintable() or name.startswith(("-", "^")):
        return None
    return ask(folder, "rev-parse", "--verify", "--quiet", f"{name}^{{commit}}")


def head(folder: str) -> str | None:
    """The commit that is checked out. None outside a repository, and before the first commit."""
    if toplevel(os.path.realpath(folder)) is None:
        return None
    if (commit := ask(folder, "rev-parse", "--verify", "--quiet", "HEAD")) is None:
        run(folder, "symbolic-ref", "HEAD")  # Fails if the branch is damaged, and not just new.
    return commit


def environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _AMBIENT}


def ancestors(folder: str) -> list[str]:
    """The folder, then each one above it."""
    folders = [folder]
    while (parent := os.path.dirname(folders[-1])) != folders[-1]:
        folders.append(parent)
    return folders


def toplevel(folder: str) -> str | None:
    return next((f for f in ancestors(folder) if os.path.exists(os.path.join(f, ".git"))), None)


def _spawn(command: list[str], env: dict[str, str], streams: list[tuple[int, int, int]]) -> int:
    """In a session of its own it cannot prompt, and its children can be ended with it."""
    try:
        return os.posix_spawnp("git", command, env, file_actions=streams, setsid=True)
    except NotImplementedError:  # A Python that was built for an old C library.
        return os.posix_spawnp("git", command, env, file_actions=streams, setpgroup=0)


def _unnamed_file(folder: str) -> io.FileIO:
    """Not with `tempfile`, which is slow to import."""
    file = io.FileIO(path := os.path.join(folder, f".{os.urandom(6).hex()}.tmp"), "x+")
    os.remove(path)
    return file


def _command_name(arguments: Sequence[str]) -> str:
    return next((one for one in arguments if one[:1] != "-" and "=" not in one), arguments[0])


def _one_line(stderr: bytes) -> str:
    """From the first error on, since git puts the fix after it."""
    lines = stderr.decode(errors="replace").splitlines()
    first = next((at for at, line in enumerate(lines) if line.startswith(("fatal:", "error:"))), 0)
    text = " ".join(" ".join(lines[first:]).split()).removeprefix("fatal: ")
    return printable(shorten(text, _MAX_REASON))
