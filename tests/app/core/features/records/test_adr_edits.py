import pytest

from ktw_tui.core.features.records import resolve
from ktw_tui.core.features.records.adr_edits import with_status
from ktw_tui.core.system.errors import BadInput

BODY = "## Context\n\nÉtat.\n\n```\nStatus: example\n```\n\n## Decision\n\nPoll."
OLD, NEW = "docs/adr/0001-poll.md", "docs/adr/0002-a queue.md"
LINK = r"[Queue \[v2\]](0002-a%20queue.md)"


@pytest.mark.parametrize(
    ("form", "proposed", "accepted", "superseded"),
    [
        ("# Poll\n\n## Status\n\n{}\n\n", "Proposed", "Accepted", f"Superseded by {LINK}"),
        ("# Poll\n\nStatus\n------\n**{}**\n\n", "PENDING", "ACCEPTED", f"SUPERSEDED by {LINK}"),
        ("# Poll\n\n## Status: {}\n\n", "Proposed", "Accepted", f"Superseded by {LINK}"),
        (
            "# Poll\n\n* Status: {}\n* Date: 2020\n\n",
            "on hold",
            "accepted",
            f"superseded by {LINK}",
        ),
        (
            "# Poll\n\n**Status:** {} | Date: 2020\n\n",
            "Pending",
            "Accepted",
            f"Superseded by {LINK}",
        ),
        (
            "# Poll\n\n|||\n|-|-|\n| Status | {} |\n\n",
            "pending",
            "accepted",
            f"superseded by {LINK}",
        ),
        (
            '---\nstatus: "{}" # é\n---\n# Poll\n\n',
            "proposed",
            "accepted",
            "superseded by ADR-0002",
        ),
        ("+++\nstatus = '{}'\n+++\n# Poll\n\n", "Proposed", "Accepted", "Superseded by ADR-0002"),
    ],
)
def test_a_record_keeps_its_spelling(folder, workspace, form, proposed, accepted, superseded):
    def saved(status):
        return ("\ufeff" + form.format(status) + BODY).replace("\n", "\r\n").encode()

    file = folder.write(OLD, saved(proposed))
    folder.write(NEW, "# Queue [v2]\n\nStatus: accepted\n")
    opened = workspace(folder)
    resolve.plan_confirm(opened, OLD).write()
    assert file.read_bytes() == saved(accepted)
    resolve.plan_supersede(opened, OLD, NEW).write()
    assert file.read_bytes() == saved(superseded)
    assert opened.entry(OLD).hit.successor.label == "Queue [v2]"
    resolve.plan_status(opened, OLD, "active").write()
    assert file.read_bytes() == saved(accepted)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("# Poll\n\n", "# Poll\n\n## Status\n\nAccepted\n\n"),
        ("---\nparent: ADRs\n---\n", '---\nparent: ADRs\nstatus: "accepted"\n---\n'),
    ],
)
def test_a_record_without_a_status_gains_one(before, after):
    assert with_status(before + BODY, OLD, "active") == after + BODY


def test_superseding_keeps_a_remark_with_the_old_status(folder, workspace):
    file = folder.write(OLD, "# Poll\n\nStatus: Accepted (2020-01-02)\n")
    folder.write(NEW, "# Queue [v2]\n\nStatus: accepted\n")
    resolve.plan_supersede(workspace(folder), OLD, NEW).write()
    assert file.read_text() == f"# Poll\n\nStatus: Accepted (2020-01-02); superseded by {LINK}\n"


@pytest.mark.parametrize(
    ("head", "line"),
    [
        ("# Poll\n\n## Status\n\nProposed on 2020-01-02\n\n", 5),
        ("---\nstatus: proposed\n---\n# Poll\n\n## Status\n\nProposed\n\n", 2),
        ("# Poll\n\n| Date | Status | Author |\n|-|-|-|\n| 2020 | Proposed | Us |\n\n", 1),
        ("# Poll\n\n> Superseded by ADR-0002\n\nStatus: proposed\n\n", 5),
    ],
)
def test_an_ambiguous_form_is_refused_with_its_place(head, line):
    with pytest.raises(BadInput, match=f"{OLD}:{line}: .* edit it to say: accepted"):
        with_status(head + BODY, OLD, "active")


def test_a_record_that_another_overrules_cannot_be_revived_here(folder, workspace):
    folder.write(OLD, "# Poll\n\nStatus: accepted\n")
    folder.write(NEW, "# Queue\n\nStatus: accepted\nSupersedes: ADR-0001\n")
    with pytest.raises(BadInput, match=r"queue\.md says that it supersedes this one"):
        resolve.plan_status(workspace(folder), OLD, "active")
