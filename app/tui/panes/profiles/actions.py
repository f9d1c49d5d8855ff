"""What the keys of the Profiles pane do to the selected topic."""

import asyncio
from collections.abc import Callable
from functools import partial

from textual.app import App

from ....core.features.profiles import controls, going_live, phrases, pins, prompts, typos
from ....core.features.profiles.checkouts import worktree_of
from ....core.features.profiles.policy import TopicStatus
from ....core.features.profiles.profile import PinChange, Profile, apply_change
from ....core.features.profiles.settings import StartIn
from ....core.features.profiles.stored_topic import MODES, Mode
from ....core.features.profiles.wording import MODE_TEXTS, Fact
from ....core.index.workspace import Workspace
from ....core.model.labels import topic_name
from ....core.system.errors import BadInput
from ....core.system.text import counted, printable
from ....widgets import glyphs
from ....widgets.prompt import PromptDialog
from ...common import keys, toasts
from ...common.desktop import Desktop
from ...monitors.profiles import ProfileMonitor
from .dialogs import ActionRunner
from .editor import PinEditor, preview_facts
from .handoff_question import HandoffQuestion


class TopicActions:
    """The actions on one topic, as it was when the key was pressed."""

    def __init__(self, app: App[None], monitor: ProfileMonitor, status: TopicStatus) -> None:
        self._app, self._monitor, self._status = app, monitor, status
        self._runner = ActionRunner(app, monitor)
        self._subject = monitor.controller, self._runner.caller, status.topic.name

    def _run(self, work: Callable[..., object], *arguments: object, **options: object) -> None:
        self._runner.run(work, *self._subject, *arguments, **options)

    def edit(self, start: Profile | None = None) -> None:
        pin = self._status.topic.pin if start is None else start
        self._app.push_screen(PinEditor(self._monitor, self._status, pin))

    def clear(self) -> None:
        self.edit(Profile())

    def start(self, *, fresh: bool = False, where: StartIn | None = None) -> None:
        if self._status.is_running:
            advice = f"{keys.key('attach')} attaches to it, and {keys.key('stop')} stops it"
            self._runner.tell(f"It is already running; {advice}.")
        else:
            toasts.tell(self._app, f"Starting the agent on {self._status.topic.name} …")
            self._run(controls.start, fresh=fresh, where=where)

    def start_in(self) -> None:
        if self._status.is_running:
            self.start()
            return
        topic = self._status.topic
        facts = [
            Fact("here", self._monitor.controller.root, "shared with any agent that runs there"),
            Fact("worktree", "a checkout and a branch for this topic alone, to merge later"),
            *[Fact("last time", topic.workplace)] * bool(topic.workplace),
        ]
        choices = {
            "Start in a worktree": partial(self.start, where="worktree"),
            "Start here": partial(self.start, where="here"),
        }
        if topic.resumable and not worktree_of(topic):
            del choices["Start in a worktree"]
            anew = partial(self.start, where="worktree", fresh=True)
            choices["Start in a worktree, in a new conversation"] = anew
        self._runner.ask(f"Where should the agent on {topic.name} work?", facts, choices)

    def start_fresh(self) -> None:
        self.start(fresh=True)

    def stop(self) -> None:
        self._run(controls.stop_and_hand_off)

    def prompt(self) -> None:
        def give(text: str) -> None:
            is_started = not self._status.is_running and controls.start(*self._subject, prompt=text)
            if not is_started:
                prompts.send(*self._subject, text)

        async def submit(text: str) -> str:
            refusal = await self._monitor.perform(partial(give, text))
            return printable(str(refusal or ""))

        title = printable(f"Prompt for {self._status.topic.name}")
        hint = "The agent gets it as your next message."
        hint = hint if self._status.is_running else "The agent is started with it."
        self._app.push_screen(PromptDialog(title, hint, submit, verb="send"))

    def handoff(self) -> None:
        HandoffQuestion(self._app, self._monitor, self._status).ask()

    def protect(self) -> None:
        self._run(controls.protect, is_protected=not self._status.topic.is_protected)

    def undo(self) -> None:
        self._run(pins.undo)

    def reapply(self) -> None:
        self._run(pins.reapply)

    def attach(self, desktop: Desktop) -> None:
        desktop.hand_over(partial(controls.attach_command, *self._subject))

    def answer(self) -> None:
        if self._status.step == "none":
            self._runner.tell(f"There is nothing to switch: {self._status.plan.reason}.")
        else:
            self._runner.ask_about_switch(self._status)

    def request(self, text: str) -> bool:
        """Returns whether the text was understood."""
        if (parsed := phrases.parse_phrase(text)) is None:
            self._runner.tell(f"That was not understood. Try {phrases.EXAMPLES}.")
        elif (change := parsed.change) is None:
            self.answer()
        else:
            self._offer(change, partial(self._run, pins.change_pin, change), None)
        return parsed is not None

    def confirm(self) -> None:
        if (proposal := self._status.topic.proposal) is None:
            self._runner.tell("Nothing has been proposed for this topic.")
            return
        reject = partial(self._run, pins.dismiss, proposal)
        if change := proposal.change:
            accept = partial(pins.change_pin, action="confirm", proposal=proposal)
            self._offer(change, partial(self._run, accept, change), reject)
            return
        if self._status.step == "none":
            reject()
        self.answer()

    def _offer(
        self, change: PinChange, accept: Callable[[], None], reject: Callable[[], None] | None
    ) -> None:
        topic, facts = self._status.topic, [Fact("proposed", change.values.text, tone="warn")]
        choices = {"Accept": accept, "Reject": reject}
        try:
            default = self._status.settings.default_framework(topic.name)
            facts += preview_facts(self._status, *apply_change(topic.pin, change, default))
        except BadInput as error:
            facts.append(Fact(glyphs.FAILED.text, str(error), tone="bad"))
            del choices["Accept"]
        self._runner.ask(f"Change the agent or model of {topic.name}?", facts, choices)


def ask_for_topic(
    app: App[None], monitor: ProfileMonitor, workspace: Workspace, add: Callable[[str], None]
) -> None:
    questioned = set()

    async def submit(text: str) -> str:
        try:
            name = topic_name(text)
            if monitor.snapshot.overview and name not in questioned:
                questioned.add(name)
                subject = monitor.controller, workspace, name
                if meant := await asyncio.to_thread(typos.topic_meant, *subject):
                    return printable(f"Did you mean {meant}? Enter adds {name} as a new topic.")
        except BadInput as error:
            return printable(str(error))
        add(name)
        return ""

    app.push_screen(PromptDialog("Add a topic", "Any short name, such as billing.", submit))


def choose_mode(app: App[None], monitor: ProfileMonitor, current: Mode) -> None:
    runner = ActionRunner(app, monitor)
    set_mode = partial(runner.run, controls.set_mode, monitor.controller, runner.caller)
    go_live = partial(_confirm_going_live, runner, monitor)
    choices = {
        f"{mode:<9}{MODE_TEXTS[mode]}": go_live if mode == "live" else partial(set_mode, mode)
        for mode in (current, *MODES)
    }
    question = "Should a running agent be switched when you choose another agent or model?"
    runner.ask("Automatic switching", [Fact("", question), Fact("now", current)], choices)


def _confirm_going_live(runner: ActionRunner, monitor: ProfileMonitor) -> None:
    overview = monitor.snapshot.overview
    shown = going_live.restarted(overview) if overview else []
    agree = partial(runner.run, going_live.go_live, monitor.controller, runner.caller, shown)
    if not shown:
        agree()
        return
    facts = [Fact("", f"{one.topic.name}: {going_live.restart_text(one)}") for one in shown]
    title = f"Going live restarts {counted(len(shown), 'session')}"
    runner.ask(title, facts, {"Keep the mode as it is": None, "Go live": agree})
