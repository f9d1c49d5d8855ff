import shlex
import sys
from pathlib import Path

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from ktw_tui.core.features.records import draft_file, prose
from ktw_tui.core.features.records.record_draft import Draft
from ktw_tui.core.sources.ktw.reading import parse_topic
from ktw_tui.core.system.errors import BadInput
from tests.support import entry, topic

CODE = "```sh\n# install\n## all\n**Status:** open\n<b>\n```"
LINES = ["```", "````", "~~~", "```a```", "    ```", "## A", "# A", "**Status:** open", "", "word"]
LINES += ["<!--", "- <!--", "-->", "---", "    # code"]


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        (f"One.\n\n{CODE}\n\n## Two", f"**Reason:** One.\n\n{CODE}\n\n\\## Two"),
        (CODE, f"**Reason:**\n\n{CODE}"),
        ("    # indented", "**Reason:**\n\n    # indented"),
        ("See\n#12 and\n```\nopen", "**Reason:** See\n#12 and\n```\nopen\n```"),
        ("````md\n```\n## A\n```\n````", "**Reason:**\n\n~~~md\n```\n## A\n```\n~~~"),
    ],
)
def test_code_blocks_are_written_as_they_were_typed(typed, written):
    assert "\n".join(prose.paragraphs("reason", typed, "Reason")) == f"{written}\n"


@given(st.lists(st.sampled_from(LINES), max_size=8).map("\n".join))
def test_no_prose_changes_an_entry_or_hides_the_next(text):
    try:
        lines = prose.paragraphs("reason", text, "Reason")
    except BadInput:
        assume(False)
    parsed = parse_topic(topic("T", entry("One", "\n".join(lines)), entry("Two", "-->")), "t.md")
    read = [(one.title, one.status, one.facts) for one in parsed.records]
    assert (read, parsed.problems) == ([("One", "active", []), ("Two", "active", [])], [])


def test_a_draft_comes_back_from_its_file():
    draft = Draft("a", "Title", text="Long.", reason="A\n\n```\n**Reason:** b\n```", rejected="C")
    draft = draft._replace(also_rejected=("D",), code=("a,b.py", "c"), see=("1",), source="#4")
    assert draft_file.from_file(draft_file.as_file(draft), Draft()) == draft


def test_refused_text_is_kept_and_can_be_continued(folder, monkeypatch, tmp_path):
    folder.project({"orders": topic("Orders", entry("Queue"))})
    script = f"import sys; open(sys.argv[1], 'a').write({CODE!r})"
    monkeypatch.setenv("EDITOR", shlex.join([sys.executable, "-c", script]))
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    refused = folder.ktw("entry", "new", "Queue", "--topic=orders", "--edit", "--yes")
    [kept] = map(str, Path(tmp_path).glob("ktw-entry-*"))
    assert (refused.returncode, f"--draft {kept}" in refused.stderr) == (2, True)
    folder.json("entry", "new", "Other", "--draft", kept, "--yes")
    folder.json("entry", "new", "Third", "--topic=orders", "--edit", "--yes")
    assert (folder / "context/orders.md").read_text().count(f"**Reason:**\n\n{CODE}\n") == 2
    assert [*map(str, Path(tmp_path).glob("ktw-entry-*"))] == [kept]
    assert folder.json("lint", "--strict")["findings"] == []
