"""Setting the mode to live, which restarts every session that differs from its pin."""

from collections.abc import Sequence

from ...system.errors import Refused
from .controller import ProfileController, ProfileOverview
from .permissions import Caller
from .policy import TopicStatus


def restarted(overview: ProfileOverview) -> list[TopicStatus]:
    """The sessions that going live would restart, now or once they are idle."""
    pending = (one for one in overview.statuses if one.step != "none")
    return [one for one in pending if overview.mode != "live" and not one.topic.is_protected]


def restart_text(status: TopicStatus) -> str:
    how = status.plan.how + ", which loses older history" * (status.plan.method == "continuation")
    return f"{status.move}, {'once it is idle, ' * status.interrupts}{how}"


def go_live(controller: ProfileController, caller: Caller, shown: Sequence[TopicStatus]) -> None:
    """Refused if it would restart a session otherwise than the user was shown."""
    with controller.user_only(caller, "", "mode"):
        agreed = {(one.topic.name, one.move) for one in shown}
        for status in restarted(controller.overview()):
            if (status.topic.name, status.move) not in agreed:
                raise Refused(f"the pin of {status.topic.name} has just changed; go live again")
        with controller.store.writing() as stored:
            stored.set_mode("live")
