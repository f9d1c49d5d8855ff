"""Notes, comments and commits as hits, and in the reader."""

import pytest

from ktw_tui.tui.common.desktop import Desktop
from tests import clones
from tests.driver import workbench

pytestmark = pytest.mark.anyio

CODE = """\
def drain(orders):
    # The queue is drained twice, because a worker may add to it meanwhile.
    for _ in range(2):
        orders.clear()
"""
GUIDE = "Guide\n=====\n\nThe ``queue`` is never emptied by hand, since orders would be lost.\n"


@pytest.fixture
def sources(shop):
    shop.write("src/drain.py", CODE)
    shop.write("docs/guide.rst", GUIDE)
    shop.commit("Empty the queue\n\nSteps:\n- first [/b]\n- then \x1b[31m", author="Night Shift")
    return shop


async def asks(ui, query):
    await ui.until(lambda: ui.app.pane.listing.query == query)


async def test_every_filter_key_shows_at_any_width(sources):
    async with workbench(sources) as ui:
        await ui.search("queue")
        for width in (100, 110, 60, 140):
            await ui.pilot.resize_terminal(width, 30)
            await ui.sees("F folder ─" if width != 100 else "F ", "c commit")
            await ui.until(
                lambda: (
                    "…"
                    not in next(x for x in ui.screen.split("\n") if "c commit" in x).split("╯")[0]
                )
            )


async def test_each_hit_names_its_source_and_a_key_or_a_click_filters(sources):
    async with workbench(sources) as ui:
        await ui.search("queue")
        await ui.sees("» drain", "src/drain.py:2", "¶ Guide", "docs/guide.rst", "context/orders")
        await ui.sees("± Empty the queue", "Night Shift · 2026-01-03")
        for key, kind, count in zip(
            "rDCc", ("record", "note", "comment", "commit"), "2111", strict=True
        ):
            await ui.press(key)
            await asks(ui, f"queue type:{kind} ")
            await ui.sees(f" {count} hit")
            await ui.press(key)
            await asks(ui, "queue ")
        await ui.click("Night Shift ·")
        await asks(ui, 'queue author:"Night Shift" ')
        await ui.search("drained")
        for query in ("drained path:/src ", "drained "):
            await ui.press("F")
            await asks(ui, query)
        await ui.press("f")
        await ui.sees("author", "[ ] Night Shift")


async def test_absent_words_unknown_filters_and_copies_are_told(sources):
    sources.write("src/again.py", CODE)
    async with workbench(sources) as ui:
        await ui.search("colour:red drained zorkmid")
        await ui.sees("mentions “zorkmid”", "colour: is not a filter", "+1 copy")
        assert ui.screen.index("mentions") < ui.screen.index("+1 copy")
        await ui.search("worker drai")
        await ui.sees("1 hit", but_not="mentions")


async def test_each_source_is_read_in_its_own_way(sources):
    async with workbench(sources) as ui:
        await ui.search("type:comment")
        await ui.reads("meanwhile. 3 │ for _ in range(2): 4 │ orders.clear()")
        await ui.search("type:note")
        await ui.reads("The queue is never emptied")
        assert not any(link.startswith("topic:") for link in ui.links)
        await ui.search("steps")
        await ui.reads("2 files docs/guide.rst src/drain.py")
        await ui.reads("src/drain.py (new) @@ -0,0 +1,4 @@ + def drain(orders):")
        assert "\nSteps:\n- first [/b]\n- then \ufffd[31m\n" in ui.app.pane.reader.text


async def test_a_reverted_commit_leads_to_its_revert(sources):
    sources.git("revert", "--no-edit", "HEAD")
    async with workbench(sources) as ui:
        await ui.search("steps")
        await ui.sees("↶ Empty the queue", '↳ reverted by Revert "Empty')
        await ui.reads("reverted commit")
        await ui.press("enter", "n", "n", "enter")
        await ui.reads("Reverts ↶ Empty the queue")


async def test_a_partial_clone_shows_the_message_and_why_it_has_no_diff(sources, tmp_path):
    sources.write("src/drain.py", "")
    sources.commit()
    async with workbench(clones.partial(sources, tmp_path / "partial")) as ui:
        await ui.search("steps")
        await ui.reads("this is a partial clone, so run")
        await ui.reads("Steps:")


async def test_the_reader_opens_at_the_best_match_and_steps_through_the_others(repo):
    filler = "".join(f"Line {number}.\n\n" for number in range(30))
    repo.commit(f"Tune\n\nA cache.\n\n{filler}The cache is stale.\n\n{filler}Last stale line.")
    async with workbench(repo) as ui:
        await ui.search("stale cache")
        await ui.sees("│ The cache is stale.", "match 2 of 4", "> next match")
        await ui.press(">", ">")
        await ui.sees("│ Last stale line.", "match 4 of 4")
        await ui.press("enter", ">")
        await ui.sees("│ A cache.", "match 1 of 4")
        await ui.press("<")
        await ui.sees("match 4 of 4")


async def test_keys_that_do_not_apply_say_so_and_the_others_open_the_code(sources, monkeypatch):
    opened = []
    monkeypatch.setattr(Desktop, "_edit", lambda _, place: opened.append(place))
    async with workbench(sources) as ui:
        await ui.search("steps")
        told = {
            "R": "no status",
            "o": "no topic",
            "e": "no file",
            "g": "no links",
            "F": "no folder",
        }
        for key, text in told.items():
            await ui.press(key)
            await ui.is_told(text)
        for query, key, place in [
            ("type:comment", "e", ("src/drain.py", 2)),
            ("type:comment", "O", ("src/drain.py", 3)),
            ("type:note", "e", ("docs/guide.rst", 1)),
        ]:
            await ui.search(query)
            await ui.press(key)
            await ui.until(lambda: opened[-1:] == [place])  # noqa: B023


async def test_only_records_are_offered_as_successors(sources):
    async with workbench(sources) as ui:
        await ui.search("cents")
        await ui.press("R")
        await ui.sees("Supersede by…")
        await ui.press("enter")
        await ui.sees("What replaces")
        await ui.press(*"type:note,comment,commit,decision queue")
        await ui.sees("Event queue", "Retry limit", but_not="Polling")
        assert not any(mark in ui.screen for mark in "»¶±")
