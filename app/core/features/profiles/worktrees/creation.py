"""Making a topic's worktree and branch, and preparing it for its agent."""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

from ....agents.table import AGENT_IDS, get_agent
from ....model.labels import folded
from ....project.other_checkouts import MARK, WORKTREES
from ....project.private import name_for
from ....project.project import CONFIG_FILE
from ....system import atomic, files, git, notices, processes
from ....system.errors import BadInput, Refused
from ....system.git.folders import git_text
from ....system.masking import Masker
from ....system.text import counted
from ..checkouts import (
    HEADS,
    ProjectRepository,
    branch_in,
    linked_git_folder,
    moved,
    need_repository,
    repository_at,
    tip_of,
    top_of,
)
from ..controller import ProfileController
from ..settings import load_settings
from ..stored_checkout import Checkout, OwnWorktree

INCLUDE_FILE = ".worktreeinclude"
LONG_SECONDS = 1_800
"""For what runs the user's programs: a checkout's filters, git's hooks, and the set-up."""
_BRANCHES = "ktw"
_MAX_NAME = 40
_SHOWN_OUTPUT = 300
_SHARE = "or add --here to start in the current checkout, even beside another agent"


def short_name(topic: str) -> str:
    """Safe as a folder and as a branch, and different for each topic."""
    plain = re.sub(r"[^a-z0-9_]+", "-", name := folded(topic))[:_MAX_NAME].strip("-")
    return plain if plain == name else f"{plain or 'topic'}-{name_for(name)[:6]}"


def create(controller: ProfileController, name: str) -> None:
    """The caller holds the repository's lock. If it refuses, nothing has changed."""
    repository, base = _source(controller.root, name)
    top, home = repository.top, os.path.join(repository.main, WORKTREES)
    own = OwnWorktree(
        path=os.path.join(home, short_name(name)),
        branch=f"{_BRANCHES}/{short_name(name)}",
        target=branch_in(top),
        token=os.urandom(8).hex(),
    )
    _check_room(top, own)
    settings, before = load_settings(controller.root), controller.store.topic(name)
    framework = settings.resolve(name, before.pin).target.framework
    if missing := controller.host.missing_agent(framework, settings):
        raise Refused(missing)
    with controller.store.writing() as stored:
        checkout, folder = Checkout(base=base, own=own), repository.root_in(own.path)
        stored.put(moved(stored.topic(name), folder, checkout))
    try:
        _hide(repository, home)
        adding = ("worktree", "add", "--quiet", "-b", own.branch, own.path, base)
        git.run(top, *adding, seconds=LONG_SECONDS, online=True)
    finally:
        if not recover(controller, name):
            with controller.store.writing() as stored:
                keys = ("checkout", "workplace", "resumable", "parked")
                stored.put(stored.topic(name).replace(**{k: getattr(before, k) for k in keys}))
    if git.run(top, "status", "--porcelain", "--ignore-submodules"):
        notices.tell(f"the worktree starts from the last commit, without the changes in {top}")


def _source(root: str, name: str) -> tuple[ProjectRepository, str]:
    needs = f"{name} needs a worktree of its own, but"
    if (repository := repository_at(root)) is None:
        raise Refused(f"{needs} {root} is not in a git repository; run `git init`, {_SHARE}")
    if (base := git.head(root)) is None:
        raise Refused(f"{needs} the repository has no commit; make one, {_SHARE}")
    config = f"{repository.prefix}/{CONFIG_FILE}"
    is_needed = repository.prefix != "." and os.path.exists(os.path.join(repository.top, config))
    if is_needed and not git.ask(root, "rev-parse", "--verify", "--quiet", f"{base}:{config}"):
        raise Refused(f"{needs} {config} is not committed; commit it, {_SHARE}")
    return repository, base


def _check_room(top: str, own: OwnWorktree) -> None:
    home = os.path.dirname(own.path)
    is_odd = os.path.islink(home) or os.path.isfile(home)
    if is_odd or os.path.lexists(own.path):
        raise Refused(f"{home if is_odd else own.path} is in the way of a worktree; move it away")
    names = git.run(top, "for-each-ref", "--format=%(refname)", HEADS).split()
    for branch in (one.removeprefix(HEADS) for one in names):
        if branch.lower() == _BRANCHES or f"{branch.lower()}/".startswith(f"{own.branch}/"):
            raise Refused(
                f"the branch {branch} is in the way of a new branch {own.branch}; rename it with "
                f"`git branch -m {shlex.quote(branch)} NEW-NAME`"
            )


def _hide(repository: ProjectRepository, home: str) -> None:
    """Twice: `git clean -x` deletes the .gitignore, and a project's own can undo the other."""
    exclude, line = Path(repository.common, "info", "exclude"), f"/{WORKTREES}/"
    if line not in (text := git_text(str(exclude))).splitlines():
        exclude.parent.mkdir(exist_ok=True)
        with exclude.open("a") as file:
            file.write("\n" * (text[-1:] not in ("", "\n")) + f"{line}\n")
    if not os.path.lexists(ignore := os.path.join(home, ".gitignore")):
        os.makedirs(home, exist_ok=True)
        atomic.write(ignore, "*\n")


def recover(controller: ProfileController, name: str) -> bool:
    """Completes or undoes a creation that was cut off. Returns whether the worktree is there."""
    checkout = controller.store.topic(name).checkout
    if not (checkout and (own := checkout.own)) or checkout.git_folder:
        return bool(checkout and checkout.own)
    top = need_repository(controller.root).top
    if git_folder := linked_git_folder(own.path):
        if not os.path.exists(os.path.join(git_folder, "index")):
            raise Refused(
                f"git did not finish the worktree {own.path}; if it is no longer at work, run "
                f"`git worktree remove --force --force {shlex.quote(own.path)}`"
            )
        atomic.write(os.path.join(git_folder, MARK), own.token)
    elif tip_of(top, own.branch) == checkout.base:
        git.run(top, "branch", "--quiet", "--delete", "--force", own.branch)
    with controller.store.writing() as stored:
        topic = stored.topic(name)
        if git_folder:
            topic = topic.replace(checkout=checkout.replace(git_folder=git_folder))
            stored.put(topic.logged("worktree", f"{own.path}, on the branch {own.branch}"))
        else:
            stored.put(topic.replace(checkout=None, workplace=""))
    return bool(git_folder)


def prepare(controller: ProfileController, name: str) -> None:
    """Once for each worktree, or until it succeeds."""
    topic = controller.store.topic(name)
    if not ((checkout := topic.checkout) and (own := checkout.own)) or own.is_ready:
        return
    repository, top = need_repository(controller.root), top_of(topic.workplace)
    source = repository.main if repository.top == top else repository.top
    _copy_included(source, top)
    _make_agent_folders(repository.root_in(source), topic.workplace)
    if command := load_settings(controller.root).user.worktree_setup:
        _set_up(command, topic.workplace, name, source)
    with controller.store.writing() as stored:
        ready = checkout.replace(own=own.replace(is_ready=True))
        stored.put(stored.topic(name).replace(checkout=ready))


def _copy_included(source: str, top: str) -> None:
    """Only what git ignores in both, or the topic's next commit would publish it."""
    listing = ("ls-files", "-z", "--others", "--ignored", f"--exclude-per-directory={INCLUDE_FILE}")
    named = [
        path
        for path in git.run(source, *listing).split("\0")[:-1]
        if not path.endswith("/")
        and not path.startswith(f"{WORKTREES}/")
        and not os.path.lexists(os.path.join(top, path))
        and os.path.realpath(os.path.join(top, path)) == os.path.join(top, path)
    ]
    wanted = _ignored(source, named)
    for path in (copied := _ignored(top, wanted)):
        os.makedirs(os.path.dirname(target := os.path.join(top, path)), exist_ok=True)
        with atomic.replacing(target) as draft:
            shutil.copy2(os.path.join(source, path), draft, follow_symlinks=False)
    if left := sorted(set(wanted) - set(copied)):
        notices.tell(
            f"did not copy {counted(len(left), 'file')} of {INCLUDE_FILE}, such as {left[0]}, "
            "which git would not ignore in the worktree; commit your .gitignore"
        )


def _ignored(top: str, paths: list[str]) -> list[str]:
    asked = os.fsencode("".join(f"./{path}\0" for path in paths))
    call = paths and git.GitCall(top, ["check-ignore", "-z", "--stdin"], stdin=asked)
    found = os.fsdecode(call.output(ok=(0, 1))).split("\0")[:-1] if call else []
    return [path.removeprefix("./") for path in found]


def _make_agent_folders(source: str, root: str) -> None:
    """An agent may run the main checkout's hooks only in a worktree that has its folder too."""
    configs = filter(None, (get_agent(one).mcp_config for one in AGENT_IDS))
    for folder in filter(None, (os.path.dirname(config.path) for config in configs)):
        target = os.path.join(root, folder)
        is_safe = files.is_within(os.path.realpath(target), root) and not os.path.lexists(target)
        if is_safe and os.path.isdir(os.path.join(source, folder)):
            os.makedirs(target)


def _set_up(command: list[str], folder: str, name: str, source: str) -> None:
    notices.tell(f"setting up {folder} with `{shlex.join(command)}`")
    environment = git.environment() | {"KTW_TOPIC": name, "KTW_SOURCE_CHECKOUT": source}
    program = [os.path.expanduser(command[0]), *command[1:]]
    try:
        done = processes.run(program, LONG_SECONDS, environment, folder=folder)
        words = " ".join(Masker().text(done.stderr.strip() or done.output).split())
        fault = f"exited with status {done.code}: {words[-_SHOWN_OUTPUT:]}" * bool(done.code)
    except subprocess.TimeoutExpired:
        fault = f"took over {LONG_SECONDS // 60} minutes"
    except (OSError, ValueError) as error:
        fault = f"could not be run: {error}"
    if fault:
        raise BadInput(
            f"no agent was started, and the next start tries again; worktree_setup {fault}"
        )
