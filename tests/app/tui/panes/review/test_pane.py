import pytest

from ktw_tui.tui.common.places import review_place
from tests.driver import workbench
from tests.support import Folder, entry, topic

pytestmark = pytest.mark.anyio

GAP = "".join(f"X{n} = {n}\n" for n in range(8))
PAY = f"""RATE = 1
{GAP}# The bank hangs up after a minute, so we give up first.
TIMEOUT = 45

{GAP}def total():
    return 1
"""
CHANGED = PAY.replace("RATE = 1", "RATE = '[/x]'").replace("45", "90").replace("n 1", "n 1.0")


@pytest.fixture
def paying(repo):
    repo.project({"pay": topic("Pay", entry("Whole cents", "`total` avoids floats."))}).commit()
    repo.write("pay.py", PAY)
    repo.commit()
    return repo


async def test_it_steps_through_a_change_and_follows_edits(paying):
    async with workbench(paying, size=(80, 24), start=review_place()) as ui:
        await ui.sees("Uncommitted changes", "nothing has changed")
        paying.write("pay.py", CHANGED)
        ui.app.monitor.refresh()
        await ui.sees("Hunk 1 of 3", "+ RATE = '[/x]'", "3 hunks, 1 linked record")
        ui.burst("J")
        await ui.sees("Hunk 2 of 3", "- TIMEOUT = 45", "is over removed lines")
        ui.burst("right")
        await ui.sees("10   after a minute")
        ui.burst("K", ">")
        await ui.sees("Hunk 3 of 3", "Whole cents", "avoids floats")
        ui.burst(">")
        await ui.is_told("No later hunk has a record")
        ui.burst("d", *"nowhere", "enter")
        await ui.sees("is not a commit here")
        ui.burst("escape", "d", *"HEAD^!", "enter")
        await ui.sees("Changes in HEAD^!", "Hunk 1 of 1")


async def test_it_shows_another_worktree_with_the_record_that_it_deleted(paying, tmp_path):
    base, other = paying.git("rev-parse", "HEAD"), Folder(tmp_path / "billing")
    paying.git("worktree", "add", "-q", str(other.path))
    other.git("rm", "-q", "context/pay.md")
    other.commit()
    other.write("pay.py", CHANGED)
    async with workbench(paying, start=review_place(base, str(other.path))) as ui:
        await ui.sees("billing · Changes since", "this record is removed")
        ui.burst(">")
        await ui.sees("Hunk 4 of 4", "avoids floats", "this change deletes it")
