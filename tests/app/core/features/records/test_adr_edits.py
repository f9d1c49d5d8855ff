from datetime import date

import pytest

from ktw_tui.core.features.records import resolve
from ktw_tui.core.features.records.adr_edits import with_status
from ktw_tui.core.project.loading import load_project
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
            "superseded by [0002-a queue](0002-a%20queue.md)",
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
        ("# Poll\n\n## Statut\n\n{}\n\n", "Proposée", "Acceptée", f"Remplacée par {LINK}"),
        ("# Poll\n\nStatus: {}\n\n", "Vorgeschlagen", "Akzeptiert", f"Ersetzt durch {LINK}"),
        ("# Poll\n\n**Estado:** {}\n\n", "propuesta", "aceptada", f"reemplazada por {LINK}"),
        ("# Poll\n\n## ステータス\n\n{}\n\n", "提案中", "承認済み", f"{LINK} により置き換え"),
        ("# Poll\n\n状态：{}\n\n", "提议中", "已接受", f"已被 {LINK} 取代"),
        (
            "# Poll\n\n| Date | Status | Author |\n|-|-|-|\n| 2020 | {} | Us |\n\n",
            *("Proposed", "Accepted", f"Superseded by {LINK}"),
        ),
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
def test_a_record_without_a_status_gains_one(folder, before, after):
    assert with_status(load_project(str(folder.path)), before + BODY, OLD, "active") == after + BODY


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("# A\n\n## Decision Outcome\n", "# A\n\n- Status: accepted\n\n## Decision Outcome\n"),
        (
            "---\nstatus: proposed\n---\n# A\n\n## Status\n\nProposed\n",
            "---\nstatus: accepted\n---\n# A\n\n## Status\n\nAccepted\n",
        ),
        (
            "# A\n\n## Statut\n\n2020-01-02 proposé\n",
            f"# A\n\n## Statut\n\n{date.today()} accepté\n",
        ),
        ("# A\n\n## Contexte\n", "# A\n\n## Statut\n\nAccepté\n\n## Contexte\n"),
    ],
)
def test_the_new_status_is_in_the_records_style(folder, before, after):
    assert with_status(load_project(str(folder.path)), before, OLD, "active") == after


@pytest.mark.parametrize(
    ("suffix", "form", "superseded"),
    [
        ("rst", "A\n====\n\n:Status: {}\n", "Superseded by `B <0002-b.rst>`__"),
        ("rst", "A\n====\n\nStatus\n------\n\n{}\n", "Superseded by `B <0002-b.rst>`__"),
        ("rst", "A\n====\n\n{rule}\n| Status | {:24}|\n{rule}\n", "Superseded by ADR-0002"),
        ("adoc", "= A\n\n== Status\n\n{}\n", "Superseded by xref:0002-b.adoc[B]"),
        ("adoc", "= A\n\n|===\n|Status |{}\n|===\n", "Superseded by xref:0002-b.adoc[B]"),
    ],
)
def test_other_formats_get_their_own_links(folder, workspace, suffix, form, superseded):
    def saved(status):
        return form.format(status, rule=f"+{'-' * 8}+{'-' * 25}+")

    old, new = f"adr/0001-a.{suffix}", f"adr/0002-b.{suffix}"
    file = folder.write(old, saved("Accepted"))
    folder.write(new, saved("Accepted").replace("A", "B", 1))
    opened = workspace(folder)
    resolve.plan_supersede(opened, old, new).write()
    assert (file.read_text(), opened.entry(old).hit.successor.label) == (saved(superseded), "B")
    resolve.plan_status(opened, old, "active").write()
    assert file.read_text() == saved("Accepted")


def test_superseding_keeps_a_remark_with_the_old_status(folder, workspace):
    file = folder.write(OLD, "# Poll\n\nStatus: Accepted (2020-01-02)\n")
    folder.write(NEW, "# Queue [v2]\n\nStatus: accepted\n")
    resolve.plan_supersede(workspace(folder), OLD, NEW).write()
    assert file.read_text() == f"# Poll\n\nStatus: Accepted (2020-01-02); superseded by {LINK}\n"


@pytest.mark.parametrize(
    ("head", "line"),
    [
        ("# Poll\n\n## Status\n\nProposed on 2020-01-02\n\n", 5),
        ("# Poll\n\n![Status](https://example.com/badge/status-proposed-blue)\n\n", 3),
        ("# Poll\n\n## Status\n\n- 2020-01-02 Draft\n- 2020-01-03 Proposed\n\n", 6),
        ("# Poll\n\n> Superseded by ADR-0002\n\nStatus: proposed\n\n", 5),
    ],
)
def test_an_ambiguous_form_is_refused_with_its_place(folder, head, line):
    with pytest.raises(BadInput, match=f"{OLD}:{line}: .* edit it to say: accepted"):
        with_status(load_project(str(folder.path)), head + BODY, OLD, "active")


def test_a_record_that_another_overrules_cannot_be_revived_here(folder, workspace):
    folder.write(OLD, "# Poll\n\nStatus: accepted\n")
    folder.write(NEW, "# Queue\n\nStatus: accepted\nSupersedes: ADR-0001\n")
    with pytest.raises(BadInput, match=r"queue\.md says that it supersedes this one"):
        resolve.plan_status(workspace(folder), OLD, "active")


def test_a_status_in_a_side_file_is_left_to_the_user(folder, workspace):
    folder.write(OLD, "# Poll\n\n## Context\n\nSlow.\n")
    folder.write(OLD.replace(".md", ".yaml"), "status: proposed\n")
    with pytest.raises(BadInput, match=r"poll\.yaml has the status"):
        resolve.plan_confirm(workspace(folder), OLD)
