from itertools import pairwise, permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ktw_tui.core.features.graph.chains import MAX_CHAINS, chains_through, longest_chains
from ktw_tui.core.features.graph.graph import BOTH, Graph
from ktw_tui.core.features.graph.neighbourhood import neighbourhood_of
from ktw_tui.core.features.graph.topics import graph_overview
from ktw_tui.core.model.entry import Link
from tests.support import entry, topic, uid


@pytest.fixture
def graph_of(repo, workspace):
    """Each keyword is an entry; its value holds the options of `entry`, with links as titles."""

    def build(**entries):
        written = []
        for title, options in entries.items():
            links = {
                "see": [uid(one) for one in options.get("see", "")],
                "superseded_by": uid(options["by"]) if "by" in options else "",
            }
            status = options.get("status", "superseded" if "by" in options else "active")
            evidence = options.get("evidence", "confirmed")
            written.append(entry(title, status=status, evidence=evidence, **links))
        return workspace(repo.project({"t": topic("T", *written)}))

    return build


def reached(around):
    return {around.hits[end].title for link in around.links for end in link[:2] if end}


def spelled(chains):
    return ["".join(chains.hits[one].title for one in t.ids) for t in chains.longest]


def flags(chains):
    flagged = chains.longest[0].flags
    return [(chains.hits[one].title, reason) for one in flagged for reason in flagged[one]]


@pytest.mark.parametrize(
    ("directions", "depth", "expected"),
    [(["up"], None, "ABC"), (["down"], None, "CDE"), (BOTH, None, "ABCDE"), (BOTH, 1, "BCD")],
)
def test_up_leads_to_origins_and_down_to_what_came_of_it(graph_of, directions, depth, expected):
    opened = graph_of(
        A={}, B={"see": "A", "by": "C"}, C={}, D={"see": "C", "by": "E"}, E={}, F={"see": "A"}
    )
    around = neighbourhood_of(opened, uid("C"), directions=directions, depth=depth)
    assert reached(around) == set(expected)


def test_chains_are_the_longest_paths_oldest_first(graph_of):
    opened = graph_of(A={}, B={"see": "A"}, C={"see": "BX"}, D={"see": "C"}, X={})
    assert spelled(neighbourhood_of(opened, uid("C")).chains) == ["ABCD", "XCD"]
    assert spelled(neighbourhood_of(opened, uid("C"), depth=1).chains) == ["BCD", "XCD"]
    assert spelled(graph_overview(opened).chains) == ["ABCD", "XCD"]


@pytest.mark.parametrize(
    ("origin", "expected"),
    [
        ({}, []),
        ({"evidence": "inferred"}, [("A", "rests on inferred evidence")]),
        ({"evidence": "unknown"}, [("A", "rests on unknown evidence")]),
        ({"status": "open"}, [("A", "open")]),
        ({"status": "needs-review"}, [("A", "needs-review")]),
        ({"status": "superseded"}, [("A", "superseded but still cited")]),
    ],
)
def test_a_chain_in_doubt_is_flagged(graph_of, origin, expected):
    assert flags(neighbourhood_of(graph_of(A=origin, B={"see": "A"}), uid("B")).chains) == expected


def test_being_replaced_is_no_flag(graph_of):
    assert flags(neighbourhood_of(graph_of(A={"by": "B"}, B={}), uid("B")).chains) == []


@pytest.mark.parametrize(
    ("last", "current", "why_none"),
    [
        ({}, "C", ""),
        ({"status": "open"}, None, "the chain ends at an entry that is open"),
        ({"status": "superseded"}, None, "no replacement is named"),
        ({"by": "Z"}, None, "its replacement was not found"),
        ({"by": "A"}, None, "the chain is a cycle"),
    ],
)
def test_the_supersede_chain_ends_at_the_current_decision(graph_of, last, current, why_none):
    found = neighbourhood_of(graph_of(A={"by": "B"}, B={"by": "C"}, C=last), uid("A")).succession
    assert (found.current and found.current.title, found.why_none) == (current, why_none)


def test_a_missing_target_a_self_link_and_a_cycle_are_each_flagged(graph_of):
    around = neighbourhood_of(graph_of(A={"see": "ZAB"}, B={"see": "A"}), uid("A"))
    assert [(branch.step.link.state, branch.remark) for branch in around.tree("up")] == [
        ("dangling", ""),
        ("resolved", "self-link"),
        ("resolved", ""),
        ("resolved", "cycle"),
    ]
    assert ("A", "cycle") in flags(around.chains)


def test_entries_without_ids_link_by_file_and_anchor(repo, workspace):
    citing = topic("B", entry("Later", id="", see=["[the rule](a.md#first-rule)"]))
    repo.project({"a": topic("A", entry("First rule", id=""), entry("Other")), "b": citing})
    assert reached(neighbourhood_of(workspace(repo), "context/b.md#later")) == {
        "First rule",
        "Later",
    }


def cites(pairs):
    return Graph(Link(str(later), str(earlier), "see") for later, earlier in pairs)


def test_a_web_with_more_chains_than_could_be_listed_gives_the_longest():
    graph = cites(permutations(range(200), 2))
    chains = chains_through(graph, "100", BOTH)
    assert (len(chains), len(set(chains[0]))) == (MAX_CHAINS + 1, 200)


def test_a_chain_deeper_than_the_call_stack_is_followed():
    graph = cites((n + 1, n) for n in range(3_000))
    assert longest_chains(graph) == [[str(n) for n in range(3_001)]]
    assert len(graph.tree("0", list(graph.reach("0", "down", None)))) == 3_000


_PAIRS = st.sets(st.tuples(st.integers(0, 5), st.integers(0, 5)), max_size=14)


@given(_PAIRS)
def test_a_chain_follows_real_links_and_never_repeats_an_entry(pairs):
    graph = cites(sorted(pairs))
    through = chains_through(graph, "0", BOTH)
    assert all("0" in chain for chain in through)
    for chain in (*through, *longest_chains(graph)):
        assert len(set(chain)) == len(chain) > 1
        assert all((int(later), int(earlier)) in pairs for earlier, later in pairwise(chain))


@given(_PAIRS.map(lambda pairs: {(a, b) for a, b in pairs if a > b}))
def test_without_cycles_no_chain_is_longer_than_the_first_chain(pairs):
    lengths = [
        length
        for length in range(2, 7)
        for chain in permutations(range(6), length)
        if 2 in chain and pairs.issuperset(pairwise(chain))
    ]
    found = chains_through(cites(sorted(pairs)), "2", BOTH)
    assert [len(chain) for chain in found[:1]] == lengths[-1:]
