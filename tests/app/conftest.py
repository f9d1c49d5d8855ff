import pytest

from tests.support import entry, topic, uid


@pytest.fixture
def project(repo):
    """Old lock, superseded by New lock, which Hashes cites; and twelve fillers."""
    locks = topic(
        "Locks",
        entry("Old lock", "One file.", status="superseded", superseded_by=uid("New lock")),
        entry("New lock", "One file for each platform.", evidence="inferred"),
        entry(
            "Hashes", "Pinned.", see=[f"locks.md#new-lock — {uid('New lock')} — as of 2026-01-01"]
        ),
    )
    fillers = topic("Fillers", *(entry(f"Filler {n}", types=["constraint"]) for n in range(12)))
    repo.project({"locks": locks, "fillers": fillers}).commit("Record the reasons")
    return repo
