import pytest
from hypothesis import given
from hypothesis import strategies as st

from ktw_tui.core.features.handoffs.chains import HandoffFilter
from ktw_tui.core.features.handoffs.check import check_step
from ktw_tui.core.sources.handoffs.markdown import parse_markdown_handoff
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
def test_front_matter_sections_checkboxes_and_dead_ends(repo, store, saved):
    repo.write("docs/Handoffs/2026-03-04-queue.md", saved)
    handoff = store.load(store.named("docs/Handoffs/2026-03-04-queue.md"))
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
    assert check_step(store, "polled", "orders").ruled_out[0].handoff == handoff.id


def test_which_files_are_handoffs(repo, store):
    repo.project({"handoff": topic("H", entry("An entry"))})
    for name in ("HANDOFF.md", "api/handoff.md", "handoffs/old/a.md", "handoffs/README.md", "b.md"):
        repo.write(name, "**Status:** blocked on review\n")
    listed = store.chains.select(HandoffFilter(topic="", status="blocked on review"))
    assert sorted(one.id for one in listed) == ["HANDOFF.md", "api/handoff.md", "handoffs/old/a.md"]


def test_handoffs_do_not_switch_notes_off(repo, store, add):
    repo.write("guide.md", "# Guide\nThe queue.\n")
    repo.write("HANDOFF.md", "# Plan\nThe queue.\n")
    add()
    assert sorted(titles(store.workspace.find("queue").hits)) == [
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
def test_a_link_resolves_however_it_is_spelled(repo, store, link):
    repo.write("pkg/handoffs/old.md", "---\nstatus: active\n---\n# Old\n")
    repo.write("pkg/handoffs/new.md", f'---\nstatus: active\nsupersedes: "{link}"\n---\n# New\n')
    assert store.chains.later == {"pkg/handoffs/old.md": ["pkg/handoffs/new.md"]}
    assert store.named("pkg/handoffs/old").status == "active"
    assert store.problems == []


def test_a_link_may_lead_to_a_document_but_not_out_of_the_repository(repo, store, tmp_path):
    (tmp_path / "outside.md").write_text("Private.")
    repo.write("ledger/done.md", "# Done\n")
    repo.write("handoffs/a.md", "---\nsuperseded_by: [ledger/done.md, ../../outside.md]\n---\n")
    assert store.chains.chain("handoffs/a.md") == ["handoffs/a.md", "ledger/done.md"]
    assert [one.message for one in store.problems] == [
        "superseded_by '../../outside.md' was not found"
    ]


def dead_ends(text):
    return parse_markdown_handoff(text, "HANDOFF.md")[0].dead_ends


@pytest.mark.parametrize(
    "text",
    [
        *(f"## Ruled out\n- Polling {gap} it is slow" for gap in ("--", "---", "->", "→", "–")),
        "## Ruled out\n- Polling (it is slow)",
        "## Ruled out\n  - [x] Polling: it is slow\n  - None\n  - Mail — not ruled out yet",
        "## Ruled out\n| Approach | Why |\n|---|---|\n| **Polling** | it is slow |",
        "## Ruled out\nNo. | Reason | Who | What we tried\n-|-|-|-\n1 | it is slow | me | Polling",
        "## Ruled out\n| A | B |\n|-|-|\n<!-- | Mail | old | -->\n| Polling | it is slow |",
        "## Ruled out\n### Polling\nit is slow",
        "## Ruled out\nPolling — it is slow",
        "**Ruled out:**\n- Polling — it is slow\n\nNext:\n- Mail",
        "Ruled out: Polling — it is slow",
        "## Do not retry: dead ends\n> - Polling — it is slow",
        "## Ruled out\n- Polling — it is slow\n### Not ruled out\n- Mail\n## Later\n- Fax",
        "## Ruled out\n**Not ruled out:**\n- Mail\n### Tried\n- Polling — it is slow",
        "## Not ruled out\n- Mail\n### Rejected alternatives\n- Polling — it is slow",
        "# Dead ends in the parser\n## Plan\n- Mail\n## What didn’t work\n- Polling — it is slow",
        "## Ruled out\n- Polling — it is slow <!--\n- Mail\n-->\n- ~~Fax~~",
        "## Notes\n- Ruled out:\n  - Polling — it is slow\n- Not ruled out:\n  - Mail\n- Fax",
        "## Notes\n- **Ruled out:** Polling — it is slow\n- Mail\n  - Dead end: for now",
        "## Ruled out\n- Not ruled out:\n  - Mail\n- Polling — it is slow",
        "## Ruled out\n- Polling — it is slow\n- Mail — not ruled out, needs a test",
        "## Ruled out\n- Approach: Polling\n  Reason: it is slow",
        "## Ruled out\n- **Approach:** Polling\n  - **Why:** it is slow",
        "## Ruled out\n|Idea|Ruled out?|Why|\n|-|-|-|\n|Polling|yes|it is slow|\n|Mail|no|x|",
        "## Ideas\n|Idea|Status|Why|\n|-|-|-|\n|Polling|Ruled out|it is slow|\n|Mail|open|x|",
        "<details>\n<summary>Ruled out</summary>\n\n- Polling: it is slow\n\n</details>\n\n- Mail",
        "## Things we tried that failed\n- Polling — it is slow",
        "## Won't work\n- Polling — it is slow",
    ],
)
def test_dead_ends_as_people_write_them(text):
    assert dead_ends(text) == [("Polling", "it is slow")]


@pytest.mark.parametrize(
    "heading",
    [
        *("Not ruled out", "NOT YET RULED OUT", "What we haven't ruled out", "Not *dead ends*"),
        *("Cannot be ruled out", "Still to be ruled out", "Possible dead ends", "Not-ruled-out"),
        "Ruled out? Not yet",
    ],
)
def test_a_heading_that_denies_it_rules_nothing_out(heading):
    assert dead_ends(f"## {heading}\n- Polling — it may be slow\n") == []


_LINES = [
    "## Ruled out",
    "### A",
    "- a",
    "  - b",
    "|a|b|",
    "|-|-|",
    "|",
    "",
    "x: y",
    "```",
    " c",
    "-",
]


@given(st.lists(st.sampled_from(_LINES), max_size=10).map("\n".join))
def test_no_dead_end_is_empty(text):
    assert all(one.approach for one in dead_ends(f"## Ruled out\n{text}"))
