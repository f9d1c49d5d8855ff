import pytest

from ktw_tui.core.handoffs.ledger import Selection
from tests.support import entry, titles, topic

WRITTEN = """\
---
title: Queue work
topic: orders
status: In Progress
owners: {lead: [a, b]}
---
# Handoff

## To do
- [x] Add the queue
- [ ] Add **retries**

```
- [ ] only an example
```

## Ruled out
- **Polling** — it lost orders
  - at night
- Mail, because nobody reads it

### Why they didn't work
### Others
- Use `a: b` — it breaks
"""


@pytest.mark.parametrize("saved", [WRITTEN, "\ufeff" + WRITTEN.replace("\n", "\r\n")])
def test_front_matter_sections_checkboxes_and_dead_ends(repo, archive, saved):
    repo.write("docs/Handoffs/2026-03-04-queue.md", saved)
    handoff = archive.load(archive.named("docs/Handoffs/2026-03-04-queue.md"))
    assert handoff[2:6] == ("Queue work", "orders", "In Progress", "2026-03-04")
    front, sections, boxes = handoff.payload.values()
    assert front["owners"] == {"lead": ["a", "b"]}
    assert [(one["title"], one["line"]) for one in sections] == [
        ("Handoff", 7),
        ("To do", 9),
        ("Ruled out", 17),
        ("Why they didn't work", 22),
        ("Others", 23),
    ]
    assert [(box["text"], box["checked"]) for box in boxes] == [
        ("Add the queue", True),
        ("Add retries", False),
    ]
    assert handoff.dead_ends == [
        ("Polling", "it lost orders; at night"),
        ("Mail", "nobody reads it"),
        ("Use a: b", "it breaks"),
    ]
    assert archive.check("polled", "orders").ruled_out[0].handoff == handoff.id


def test_which_files_are_handoffs(repo, archive):
    repo.project({"handoff": topic("H", entry("An entry"))})
    for name in ("HANDOFF.md", "api/handoff.md", "handoffs/old/a.md", "handoffs/README.md", "b.md"):
        repo.write(name, "**Status:** blocked on review\n")
    listed = archive.ledger.select(Selection(topic="", status="blocked on review"))
    assert sorted(one.id for one in listed) == ["HANDOFF.md", "api/handoff.md", "handoffs/old/a.md"]


def test_handoffs_do_not_switch_notes_off(repo, archive, add):
    repo.write("guide.md", "# Guide\nThe queue.\n")
    repo.write("HANDOFF.md", "# Plan\nThe queue.\n")
    add()
    assert sorted(titles(archive.workspace.find("queue").hits)) == [
        "Deliver each order once",
        "Guide",
        "Plan",
    ]


@pytest.mark.parametrize(
    "link",
    [
        *(
            "pkg/handoffs/old.md",
            "handoffs/old.md",
            "old",
            "./old.md#top",
            "team://pkg/handoffs/old",
        ),
        *("pkg/handoffs/old.md (as the pointer, not the record)", "[the old one](old.md)"),
    ],
)
def test_a_link_resolves_however_it_is_spelled(repo, archive, link):
    repo.write("pkg/handoffs/old.md", "---\nstatus: active\n---\n# Old\n")
    repo.write("pkg/handoffs/new.md", f'---\nstatus: active\nsupersedes: "{link}"\n---\n# New\n')
    assert archive.ledger.later == {"pkg/handoffs/old.md": ["pkg/handoffs/new.md"]}
    assert archive.named("pkg/handoffs/old").status == "active"
    assert archive.problems == []


def test_a_link_may_lead_to_a_document_but_not_out_of_the_repository(repo, archive, tmp_path):
    (tmp_path / "outside.md").write_text("Private.")
    repo.write("ledger/done.md", "# Done\n")
    repo.write("handoffs/a.md", "---\nsuperseded_by: [ledger/done.md, ../../outside.md]\n---\n")
    assert archive.ledger.chain("handoffs/a.md") == ["handoffs/a.md", "ledger/done.md"]
    assert [one.message for one in archive.problems] == [
        "superseded_by '../../outside.md' was not found"
    ]
