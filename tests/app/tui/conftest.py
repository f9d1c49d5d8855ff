import pytest

from tests.support import entry, topic, uid


def see(file, title):
    return f"{file}.md#{title.lower().replace(' ', '-')} — {uid(title)} — as of 2026-01-01"


@pytest.fixture
def shop(repo):
    """Polling, superseded by Webhooks, superseded by Event queue, which Retry limit cites."""
    orders = topic(
        "Orders",
        entry("Polling", "Ask each minute.", status="superseded", superseded_by=uid("Webhooks")),
        entry("Webhooks", "They call us.", status="superseded", superseded_by=uid("Event queue")),
        entry(
            "Event queue",
            "Orders arrive through a `queue`.\n\n**Reason:** a lost call loses an order.",
            evidence="inferred",
        ),
        entry(
            "Retry limit",
            "Five tries, then the queue parks it.",
            status="open",
            see=[see("orders", "Event queue")],
        ),
    )
    prices = topic(
        "Prices",
        entry("Whole cents", "Floats round badly.", types=["constraint"]),
        entry("Tax table", "Nobody knows its source.", evidence="unknown"),
    )
    repo.project({"orders": orders, "prices": prices}).commit("Record the reasons")
    return repo
