import pytest

from tests.support import entry, topic, uid


def see(file, title):
    anchor = title.lower().replace(" ", "-")
    return f"{file}.md#{anchor} — {uid(title)} — as of 2026-01-01"


@pytest.fixture
def shop(repo):
    """A family of two that has something for every kind of question."""
    queue = topic(
        "Order queue",
        entry(
            "Poll the database",
            "Workers look for rows every second, see https://example.org/queue/database.",
            status="superseded",
            superseded_by=uid("Use a broker"),
        ),
        entry(
            "Use a broker",
            "**Rejected alternative:** nightly batch files, which delay every shipment a day.",
        ),
        entry("Dead letter limit", status="open", see=[see("queue", "Use a broker")]),
    )
    billing = topic(
        "Billing",
        entry(
            "Integer amounts",
            "The payment provider refuses fractions of a cent in any request.",
            types=["constraint"],
        ),
        entry(
            "Invoice queue", "Invoices wait in a broker.", see=[see("queue", "Dead letter limit")]
        ),
    )
    repo.project({"queue": queue, "billing": billing}, children={"web": "web"})
    cookies = entry("Session cookies", "Tokens leak through logs.", status="needs-review")
    repo.project({"auth": topic("Signing in", cookies)}, at="web", id="web", parent="..")
    repo.write("src/main.py", "print('code')\n")
    return repo


@pytest.fixture
def adrs(repo):
    body = "## Context\n\nOrders must never get lost twice.\n\n## Decision\n\nSee {}.\n"
    repo.write(
        "docs/adr/0001-poll.md",
        "# 1. Poll database rows\n\n## Status\n\nSuperseded by [2](0002-broker/index.md)\n\n"
        + body.format("the database"),
    )
    repo.write(
        "docs/adr/0002-broker/index.md",
        "# 2. Message broker\n\n## Status\n\nAccepted\n\n" + body.format("the broker"),
    )
    repo.write(
        "docs/adr/0003-retry.md",
        "# 3. Retry delivery\n\n## Status\n\nProposed\n\n" + body.format("ADR-0002"),
    )
    return repo


@pytest.fixture
def notes(repo):
    repo.write("My Notes.md", "# Garden shed\n\nRoof tiles.\n\n## Paint colour\n\nGreen shed.\n")
    return repo
