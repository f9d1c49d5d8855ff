import pytest

from ktw_tui.tui.specs.actions import GLOBAL
from ktw_tui.tui.specs.table import PANES, TABS
from ktw_tui.widgets import glyphs
from tests.driver import workbench
from tests.support import entry, topic, uid

pytestmark = pytest.mark.anyio

ODD = "[/tmp/x] [WIP] list[str] :key:"
ESCAPE = "\x1b]0;title\x07\x1b[31m"


async def test_the_theme_is_remembered(shop, private_home):
    async with workbench(shop) as ui:
        assert ui.app.current_theme.dark
        await ui.press("escape", "t")
        await ui.until((private_home / "state/ktw/tui.json").exists)
    async with workbench(shop) as ui:
        assert not ui.app.current_theme.dark


async def test_damaged_preferences_do_not_stop_the_start(shop, private_home):
    (private_home / "state/ktw").mkdir(parents=True)
    (private_home / "state/ktw/tui.json").write_text("{")
    async with workbench(shop) as ui:
        await ui.sees("2 topics")


async def test_help_lists_every_key_pane_and_symbol(shop):
    async with workbench(shop, size=(120, 110)) as ui:
        await ui.press("escape", "2", "question_mark")
        await ui.sees(*(one.description[:50] for one in (*GLOBAL, *PANES["graph"].actions)))
        await ui.sees(*(spec.purpose[:50] for spec in TABS.values()))
        await ui.sees(*(f"{glyph.text:<6}  {meaning}" for glyph, meaning in glyphs.LEGEND))
        await ui.press("escape")
        await ui.sees("Chains of decisions", but_not="Keys in")


async def test_the_palette_runs_a_command(shop):
    async with workbench(shop) as ui:
        await ui.press("ctrl+p", *"needs review")
        await ui.sees("Go to the next thing that needs review", but_not="Quit")
        await ui.press("enter")
        await ui.sees("2 records to review ·")


async def test_both_panels_and_the_way_out_fit_in_80_by_24(shop):
    async with workbench(shop, size=(80, 24)) as ui:
        await ui.search("queue")
        await ui.sees("Retry limit", "Orders arrive through a queue.", "6 records", "q quit")
        await ui.sees("e edit", "R set status", "N new", "? help")
        for key in "g1":
            await ui.press(key)
            await ui.until(lambda: ui.app.pane.list.region.right == 80)
            assert ui.app.pane.reader.region.right == 80


async def test_copying_says_copied_only_if_a_tool_confirmed_it(shop, tmp_path, monkeypatch):
    async with workbench(shop) as ui:
        await ui.search("cents")
        await ui.reads("Added")
        monkeypatch.setenv("PATH", str(tmp_path))
        await ui.press("y")
        await ui.is_told("No clipboard tool")
        await ui.sees(uid("Whole cents"))
        assert "Copied" not in ui.toasts

        (tmp_path / "xclip").write_text(f"#!/bin/sh\n/bin/cat > '{tmp_path}/clipboard'\n")
        (tmp_path / "xclip").chmod(0o755)
        await ui.press("y")
        await ui.is_told("Copied")
        assert (tmp_path / "clipboard").read_text() == uid("Whole cents")


async def test_a_missing_editor_is_named_with_the_place(shop, monkeypatch):
    monkeypatch.setenv("EDITOR", "no-such-editor --wait")
    async with workbench(shop) as ui:
        await ui.search("cents")
        await ui.press("e")
        await ui.is_told("'no-such-editor' was not found")
        assert "context/prices.md:3" in ui.toasts


async def test_text_stays_text_in_every_pane_dialog_and_toast(repo):
    name = f"[WIP] list[str] [@click=x]{ESCAPE}"
    odd = entry(f"{ODD}{ESCAPE}", f"{ODD} &#27;[2J{ESCAPE}", id="", status=ODD, see=[ODD + ESCAPE])
    repo.project({name: topic(ODD + ESCAPE, odd)}).commit(ODD + ESCAPE, author="[b]Author")
    async with workbench(repo, size=(170, 50)) as ui:

        async def shows(*texts):
            await ui.sees(*texts)
            assert not {"\x1b", "\x07"} & set(ui.screen + ui.toasts)

        await shows("▾ [WIP] list[str] [@click=x]", f"│ {ODD}")
        await ui.search(ODD)
        await ui.reads("[b]Author")
        await shows(f"│ {ODD}", f"not found: {ODD}", "([/tmp/x] [WIP] list[str]")
        await ui.press("f")
        await shows(f"[ ] {ODD}")
        await ui.press("escape", "g")
        await shows(f"cites ─ not found: {ODD}")
        await ui.sees("(!)")
        await ui.press("exclamation_mark")
        await shows("Warnings and lint findings", "context/[WIP] list[str]")
        await ui.press("escape", "ctrl+p", *ODD)
        await shows("Entries", f"◇ {ODD}")
        await ui.press("escape")
        repo.write(f"context/{name} bad.md", b"\xff")
        await ui.is_told("[WIP] list[str] [@click=x]")
        await shows("1 warning")
        repo.write(".ktw/config.toml", f'"{ODD}\\u001b" = 1')
        await shows("Failed")
        await ui.press("exclamation_mark")
        await shows("list[str]")
