"""`ktw hook`, which agents call, and `ktw hooks`: what they were told, and muting a link."""

from typing import ClassVar

from ..core.agents.table import AGENT_NAMES
from ..core.features.hooks import history, running
from ..core.features.hooks.history import HookLink, Told
from ..core.features.hooks.table import DEAD_END
from ..core.system.text import counted
from .arguments import option, positional
from .command import Command
from .reply import Block, Line, Reply

_EVENTS = {"start": "at its start", "read": "after reading", "edit": "refused an edit of"}


class AnswerHook(Command[str]):
    """Answers one hook. `main` does so before it loads any command."""

    DETAILS = (
        "An agent runs this; `ktw setup` tells it to. It reads the hook's JSON on standard input, "
        "prints the agent's answer or nothing, and exits 0."
    )

    agent: str = positional("the agent that calls", choices=AGENT_NAMES)

    def run(self) -> str:
        return running.run(self.agent)

    def reply(self, result: str) -> Reply:
        return Reply(result.splitlines())


class ListTold(Command[tuple[list[Told], list[HookLink]]]):
    """Lists the hooks' answers, oldest first, and the muted links."""

    n: int = option("how many of the last answers to show (default: 20)", default=20)
    session: str = option("only this session, by the start of its id")

    def run(self) -> tuple[list[Told], list[HookLink]]:
        root = self.context.root
        told = [one for one in history.read_told(root) if one.session.startswith(self.session)]
        return told, history.muted(root)

    def reply(self, result: tuple[list[Told], list[HookLink]]) -> Reply:
        told, muted = result
        shown = told[::-1][: self.n][::-1]
        lines: list[Line] = []
        for one in shown:
            who = f"{one.agent} {one.session[:8]}" + f" subagent {one.subagent[:8]}" * bool(
                one.subagent
            )
            what = f"{_EVENTS[one.event]} {', '.join(one.files)}".strip()
            lines += [[(f"{one.at} · {who} · ", "muted"), (what, "title")], Block(one.text), ""]
        lines += [f"muted: {_described(one)}" for one in muted]
        notes = [] if told else ["no agent has been told anything; `ktw doctor` checks the hooks"]
        if len(shown) < len(told):
            notes.append(f"showing the last {len(shown):,} of {counted(len(told), 'answer')}")
        return Reply(
            lines, lambda: {"total": len(told), "told": shown, "muted": muted}, text_notes=notes
        )


class MuteLink(Command[tuple[HookLink, bool]]):
    """Keeps the hooks from saying one entry, for one file or for all."""

    WRITES = True
    DETAILS = "Mutes are yours alone: they hold in this clone and its worktrees."
    IS_MUTED: ClassVar[bool] = True

    id: str = positional(f"a record, commit or handoff; HANDOFF{DEAD_END}N for one dead end")
    file: str | None = positional("only for this file (default: everywhere)")

    def run(self) -> tuple[HookLink, bool]:
        link = history.link_named(self.context.workspace, self.id, self.file or "")
        return link, history.set_muted(self.context.root, link, self.IS_MUTED)

    def reply(self, result: tuple[HookLink, bool]) -> Reply:
        link, is_changed = result
        done, same = ("muted", "already muted") if self.IS_MUTED else ("unmuted", "no such mute")
        return Reply(
            [f"{done if is_changed else same}: {_described(link)}"],
            lambda: {"id": link.id, "file": link.file, "changed": is_changed},
        )


class UnmuteLink(MuteLink):
    """Lets the hooks say a muted entry again."""

    IS_MUTED = False


class RefreshHooks(Command[int]):
    """Builds the table that hooks answer from, and counts the files that it has something for."""

    DETAILS = "Hooks start this in the background. Run it where the first call must be answered."

    def run(self) -> int:
        from ..core.features.hooks.building.build import build_now

        return int(build_now(self.context.folder).head["files"])

    def reply(self, files: int) -> Reply:
        return Reply([f"hooks have reasons for {counted(files, 'file')}"], lambda: {"files": files})


def _described(link: HookLink) -> str:
    return f"{link.id} {f'for {link.file}' if link.file else 'everywhere'}"
