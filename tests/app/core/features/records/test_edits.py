import os
import re
import resource
import signal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ktw_tui.core.features.records.fields import with_field
from ktw_tui.core.features.records.prose import paragraphs
from ktw_tui.core.project import edits
from ktw_tui.core.project.edits import Edit, Stale
from ktw_tui.core.sources.ktw.reading import parse_topic
from ktw_tui.core.system.errors import BadInput
from ktw_tui.core.system.line_edits import as_read
from tests.support import entry, topic

PLAN = [
    Edit("a.md", "old", "new"),
    Edit("deep/er/b.md", None, "made"),
    Edit("gone.md", "old", None),
    Edit("z.md", "old", "x" * 5_000),
]


def tree(folder):
    return {p: p.is_file() and (p.read_bytes(), p.stat().st_mode) for p in folder.path.rglob("*")}


@pytest.fixture
def files(folder):
    for name in ("a.md", "gone.md", "z.md"):
        folder.write(name, "old").chmod(0o750)
    return folder


def test_every_edit_is_made_and_modes_are_kept(files):
    edits.apply(str(files.path), PLAN)
    assert sorted(os.listdir(files.path)) == ["a.md", "deep", "z.md"]
    assert tree(files)[files / "a.md"] == (b"new", 0o100750)
    assert (files / "deep/er/b.md").read_text() == "made"


@pytest.mark.parametrize(
    ("disturb", "error", "cause"),
    [
        (lambda at: at.write("z.md", "other"), Stale, "z.md changed"),
        (lambda at: (at / "z.md").unlink(), Stale, "z.md changed"),
        (lambda at: at.write("deep/er/b.md", ""), Stale, "b.md changed"),
        (lambda at: (at / "deep").symlink_to(at.path.parent), Stale, "b.md changed"),
        (lambda at: (at / "z.md").chmod(0o444), BadInput, "z.md is read-only"),
        (lambda at: at.write("deep", "a file"), BadInput, "b.md could not be written"),
    ],
)
def test_one_file_in_the_way_stops_all(files, disturb, error, cause):
    disturb(files)
    before = tree(files)
    with pytest.raises(error, match=cause):
        edits.apply(str(files.path), PLAN)
    assert tree(files) == before


def test_no_room_for_the_last_file_leaves_everything_as_it_was(files):
    before, limits = tree(files), resource.getrlimit(resource.RLIMIT_FSIZE)
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1_000, limits[1]))
    try:
        with pytest.raises(BadInput, match=r"z\.md could not be written"):
            edits.apply(str(files.path), PLAN)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    assert tree(files) == before


def test_an_interrupt_between_two_renames_is_undone(files, monkeypatch):
    before, replace = tree(files), os.replace

    def interrupted(staged, target):
        if os.stat(staged).st_size == 5_000:
            raise KeyboardInterrupt
        return replace(staged, target)

    monkeypatch.setattr(os, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt):
        edits.apply(str(files.path), PLAN)
    assert tree(files) == before


def test_a_diff_of_a_long_repetitive_file_holds_only_the_changed_lines():
    before = "a\nb\nc\n" * 200
    diff = Edit("t.md", before + before, f"{before}A\nb\nc\nd\n{before[6:]}").diff(1)
    assert diff == ["@@ -600,5 +600,6 @@", " c", "-a", "+A", " b", " c", "+d", " a"]


ENDS = st.lists(st.sampled_from(["\n", "\r\n"]), min_size=40, max_size=40) | st.just(["\r"] * 40)
PROSE = st.text("é語🙂 x\t\f\x85\u2028", max_size=8)


@given(ENDS, PROSE, st.booleans(), st.booleans())
def test_superseding_touches_two_lines_and_can_be_taken_back(ends, prose, is_last, is_open):
    first, second = entry("Première", f"x{prose}"), entry("Second", "")
    lines = topic("T", first, second).rstrip("\n").split("\n")
    text = "".join(map(str.__add__, lines, ends))
    text = text.rstrip("\r\n") if is_open else text
    heading = lines.index("## Second" if is_last else "## Première") + 1

    def changed(text, status, successor):
        text = with_field(text, "t.md", heading, "Status", status)
        return with_field(text, "t.md", heading, "Superseded by", successor)

    after = changed(text, "superseded", "none — gone")
    lines[heading + 3] = "**Status:** superseded"
    lines.insert(heading + 5, "**Superseded by:** none — gone")
    assert re.split(r"\r\n|\r|\n", after) == lines + [""] * (not is_open)
    assert changed(after, "active", None) == text


FORGERIES = [
    *("## Forged", "# Top", "```", "  ~~~", "<!--", "<<<<<<< HEAD", "===", "\n", "\n", "x"),
    *("**Status:** open", "- **see**: other.md", "**Id:** 1", " ", "\u00a0"),
]


@given(st.lists(st.sampled_from(FORGERIES), max_size=8).map("".join))
def test_prose_adds_no_field_heading_or_fence(prose):
    text = topic("T", entry("One", "\n".join(paragraphs("text", prose))), entry("Two"))
    parsed = parse_topic(as_read(text), "t.md")
    found = [(one.title, len(one.metadata_lines)) for one in parsed.records]
    assert (found, parsed.problems) == ([("One", 5), ("Two", 5)], [])
    assert parsed.records[0].end_line == parsed.records[1].line - 1
