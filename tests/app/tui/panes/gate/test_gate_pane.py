import threading

import pytest
from textual.events import Paste

from ktw_tui.tui.common.desktop import Desktop
from ktw_tui.tui.panes.gate import pane
from tests.driver import workbench
from tests.support import BACK, GO, uid, write_rules

pytestmark = pytest.mark.anyio


async def state(ui, sentence):
    await ui.press("escape", "3", *sentence)


async def test_each_keystroke_gives_verdict_diagram_scores_and_checklist(shop):
    async with workbench(write_rules(shop)) as ui:
        await state(ui, "han")
        await ui.sees("? Nothing was checked", "using your own rules", but_not="PASS")
        await ui.press("d")
        await ui.sees("✗ NOT_READY  draft → review", "╰────────↑", "✗ Sign it.", "0 of 2 met")
        await ui.sees("★ go", "━ 0.58", "0.00")
        await ui.press(*", spelling, no signature")
        await ui.sees("✗ NOT_READY", "signed matched “signature” inside a negation")
        await ui.press(*" missing")
        await ui.sees(
            "✓ PASS  draft → review",
            "✓ Sign it.",
            "rule signed · you said: signature",
            but_not="✗ Sign it.",
        )


async def test_rules_with_errors_give_no_verdict(shop):
    async with workbench(write_rules(shop, ["back | a | b | | rework", "go | a b | | hand"])) as ui:
        await state(ui, "hand")
        await ui.sees("? No verdict", "transitions.md:6", but_not="PASS")


async def test_a_related_constraint_is_shown_and_followed_and_back_returns(shop):
    async with workbench(shop) as ui:
        await state(ui, "ship the -floats queue")
        await ui.sees("Whole cents", but_not="Event queue")
        await ui.press("escape", "tab", "enter")
        await ui.reads("Floats round badly.")
        await ui.press("left_square_bracket")
        await ui.selects(uid("Whole cents"))
        assert ui.app.pane.place[:2] == ("gate", "ship the -floats queue")


async def test_a_constraint_found_after_leaving_the_box_is_in_view(shop, monkeypatch):
    has_left, search = threading.Event(), pane.related_constraints

    def slow_search(*arguments):
        has_left.wait(20)
        return search(*arguments)

    monkeypatch.setattr(pane, "related_constraints", slow_search)
    async with workbench(shop, (120, 24)) as ui:
        await state(ui, "whole cents")
        await ui.sees("What each transition requires")
        await ui.press("escape")
        has_left.set()
        await ui.sees("Whole cents")
        await ui.rests()
        assert ui.app.pane.side.scroll_y == 0


async def test_a_saved_case_is_rerun_when_a_rule_changes_on_disk(shop):
    async with workbench(write_rules(shop)) as ui:
        await state(ui, "rework")
        await ui.press("ctrl+s")
        await ui.sees("✓ rework", "tests of the rules: 1 passed")
        write_rules(shop, [GO, "back | review | draft | signed, ghost | rework"])
        await ui.sees(
            "✗ rework",
            "✗ NOT_READY",
            "transitions.md:6 undefined",
            "? No rule defines this id",
            "ghost",
        )
        shop.json("gate", "hello", "--save")
        await ui.sees("1 passed · 1 failed")
        await ui.press("escape", "tab", "home", "down", "down", "enter")
        await ui.sees("? Nothing was checked")


async def test_one_key_opens_a_rules_row_once_the_rules_are_in_the_repository(shop, monkeypatch):
    opened = []
    monkeypatch.setattr(Desktop, "edit_file", lambda _, *place: opened.append(place))
    async with workbench(shop) as ui:
        await state(ui, "ship")
        await ui.sees("built into ktw", "using the built-in rules", "To write your own")
        await ui.press("escape", "e")
        await ui.is_told("Press i")
        await ui.press("i")
        await ui.sees("from the folder odd/gate/", but_not="built-in rules")
        await ui.press("e", "down", "down", "e")
    rows = [(shop / path).read_text().split("\n")[line - 1] for path, line in opened]
    assert [row.split()[1] for row in rows] == ["dod_met", "execution-to-completion"]


async def test_pasted_lines_are_all_judged(shop):
    async with workbench(shop) as ui:
        await state(ui, "")
        ui.app.post_message(Paste("ship it,\nfinished and\r\ntested"))
        await ui.sees("2 of 2 met")


async def test_saving_a_selected_case_again_updates_it_with_its_context(shop):
    shop.json("gate", "ship", "--context", "done, tested", "--save", "--expect", "NOT_READY")
    async with workbench(shop) as ui:
        await state(ui, "")
        await ui.sees("✗ ship; done, tested")
        await ui.press("escape", "tab", "home", "enter")
        await ui.sees("2 of 2 met")
        await ui.press("ctrl+s")
        await ui.sees("Test cases  1 passed", but_not="fail")


async def test_text_stays_text(shop):
    odd = "[/x] list[str]\x1b[2J"
    write_rules(shop, [f"{odd} | {odd} | b | {odd}, x | send", BACK], [f"x | ink | {odd}"])
    async with workbench(shop) as ui:
        await state(ui, "not send [/x]")
        await ui.press("ctrl+s")
        await ui.is_told("list[str]")
        await ui.sees(
            "✓ not send [/x]", "★ [/x] list[str]", "? No rule defines", "- [/x] list[str]"
        )
        assert "\x1b" not in ui.screen + ui.toasts


async def test_typing_after_a_restart_stays_in_the_box(shop):
    async with workbench(shop) as ui:
        await state(ui, "floats")
        await ui.sees("Whole cents")
        await ui.press("escape", "tab")
        await ui.selects(uid("Whole cents"))
    async with workbench(shop) as ui:
        await ui.sees("Whole cents")
        await ui.press(*"is it")
        assert ui.app.pane.box.value == "is it"


async def test_news_that_reach_a_closed_pane_are_no_error(shop):
    async with workbench(shop) as ui:
        await state(ui, "floats")
        await ui.sees("Whole cents")
        pane = ui.app.pane
        await pane.remove()
        pane.reload()
        await ui.app.workers.wait_for_complete()
        assert not ui.toasts
