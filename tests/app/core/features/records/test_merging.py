"""The three-way merge of topic files."""

import random
import re

import pytest

from ktw_tui.core.features.records.merging.three_way import merged
from ktw_tui.core.sources.ktw.reading import parse_topic
from ktw_tui.core.system import conflicts
from ktw_tui.core.system.line_edits import as_read
from tests.support import entry, topic, uid

PATH = "context/orders.md"
EXAMPLE = "```\n## Not an entry\n```"


def edited(chance, entries, side):
    """Entries are {name: (title, status, reasons)}. Each reason starts with its entry's name."""
    entries = dict(entries)
    for step in range(chance.randrange(5)):
        name, mark = chance.choice([*entries, "new"]), f"{side}{step}"
        if name == "new" or chance.random() < 0.3:
            items = list(entries.items())
            items.insert(chance.choice([len(items), 0]), (mark, (mark, "active", (f"{mark}@0",))))
            entries = dict(items)
            continue
        title, status, reasons = entries[name]
        new = f"{name}@{mark}"
        match chance.randrange(7):
            case 0:
                del entries[name]
            case 1:
                entries[name] = entries.pop(name)
            case 2:
                entries[name] = (f"{name} {mark}", status, reasons)
            case 3:
                entries[name] = (title, chance.choice(["open", "needs-review"]), reasons)
            case kind:
                changed = [(*reasons, new), (new, *reasons), (*reasons[:-1], new)]
                entries[name] = (title, status, changed[kind - 4])
    return entries


def reasons_in(text):
    return set(re.findall(r"\w+@\w+", text))


@pytest.mark.parametrize("seed", range(4))
def test_no_reason_moves_to_another_entry_and_none_is_lost(seed):
    chance, clean = random.Random(seed), 0

    def written(entries):
        texts = [
            entry(
                title,
                "\n\n".join([*(f"**Reason:** {one}" for one in reasons), EXAMPLE, "The same."]),
                id=uid(name) if seed % 2 else "",
                status=status,
            )
            for name, (title, status, reasons) in entries.items()
        ]
        text = topic("Orders", *texts)
        return "\ufeff" + text.replace("\n", "\r\n").rstrip() if seed > 1 else text

    for _ in range(150):
        start = {name: (name, "active", (f"{name}@0", f"{name}@1")) for name in "abc"}
        base, ours, theirs = map(
            written, (start, edited(chance, start, "x"), edited(chance, start, "y"))
        )
        text, left = merged(PATH, base, ours, theirs)
        old, own, other = map(reasons_in, (base, ours, theirs))
        assert (own & other) | ((own | other) - old) <= reasons_in(text) <= own | other
        found = conflicts.find(as_read(text))
        assert bool(found) == bool(left)
        for side in (found.ours, found.theirs) if found else (as_read(text),):
            records = parse_topic(side, PATH).records
            assert reasons_in(side) == reasons_in(" ".join(one.text for one in records))
            for record in records:
                owners = {reason.partition("@")[0] for reason in reasons_in(record.text)}
                assert owners == {record.title.split()[0]}
                assert record.text.count("**Status:**") == 1
        assert seed < 2 or "\n" not in text.replace("\r\n", "")
        clean += not left
    assert clean > 100


def merge(*versions):
    return merged(PATH, *(topic("Orders", *entries) for entries in versions))


A, B, C = (entry(name, f"Why {name}.") for name in "ABC")


def test_an_entry_is_followed_through_a_new_title_a_new_id_and_a_move():
    bare = entry("A", "Why A.", id="")
    doubted = entry("Renamed", "Why A.", id="", status="open")
    result = merge([bare, B], [A, B, C], [B, doubted])
    assert result == (
        topic("Orders", B, C, entry("Renamed", "Why A.", id=uid("A"), status="open")),
        [],
    )


def test_the_same_entry_from_both_sides_is_kept_once_and_namesakes_twice():
    namesake = entry("B", "Another.", id=uid("other"))
    assert merge([], [A, B], [A, namesake]) == (topic("Orders", A, B, namesake), [])


def test_an_entry_that_one_side_removed_and_the_other_changed_is_a_conflict():
    text, left = merge([A, B], [B], [entry("A", "Better."), B])
    assert (left, "Better." in text, text.endswith(f">>>>>>> theirs\n\n{B}")) == (["A"], True, True)


def test_a_conflict_in_a_code_block_is_not_taken_for_an_example():
    text, left = merge(*([entry("A", f"```\n{code}\n```")] for code in "abc"))
    assert (left, bool(conflicts.find(text))) == (["A"], True)


def test_an_open_fence_does_not_swallow_the_other_sides_entry():
    assert merge([A], [A, entry("B", "```")], [A, C]).conflicts == ["the whole file"]
