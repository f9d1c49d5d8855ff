import json
import signal

import pytest

from ktw_tui.core.features.evals.scoring import wording
from ktw_tui.tui.panes.evals import content
from tests.driver import workbench
from tests.stub_eval import create, finished, running
from tests.support import uid

pytestmark = pytest.mark.anyio

HOSTILE = "[/tmp/x] [WIP] list[str] :key: \x1b[2J"


async def test_a_first_run_is_started_and_a_bad_form_keeps_what_was_typed(shop):
    async with workbench(shop) as ui:
        await ui.press("escape", "6")
        await ui.sees("No runs yet", "s  Start a run")
        await ui.press("s", "enter", *"no.json", "enter")
        await ui.sees("✗", "no.json", "New search eval")
        await ui.press("ctrl+u", "enter")
        await ui.sees("1 run", "✓ checks met", "0 errors", "whoosh", but_not="New search eval")
        await ui.press("E")
        await ui.sees("exported")
    assert list(shop.path.glob(".ktw/evals/runs/*/summary.md"))


async def test_a_run_from_elsewhere_shows_progress_a_hung_sample_and_its_death(shop, monkeypatch):
    monkeypatch.setattr(wording, "SLOW_SECONDS", 1)
    async with workbench(shop) as ui:
        with running(shop, "pass error hang error fail", cost=0.25, budget=5) as (_, process):
            await ui.sees("6 Evals ▶", "eval: 4/5 samples")
            await ui.click("eval: 4/5 samples")
            await ui.sees("1 passed, 1 failed, 2 errors, of 5 samples", "$1.00 of $5.00", "left")
            await ui.sees(
                "a sample has been running for", "Running now", "Question 2?", "the stub refused"
            )
            process.send_signal(signal.SIGKILL)
        await ui.sees(
            "interrupted", "its process ended unexpectedly", "^r resume", but_not="Running now"
        )
        await ui.is_told("Questions: interrupted")


async def test_a_run_is_cancelled_and_resumed_by_key(shop, monkeypatch):
    resumed = []
    monkeypatch.setattr(
        "ktw_tui.core.features.evals.running.starting._start_runner",
        lambda *both: resumed.extend(both),
    )
    async with workbench(shop) as ui:
        with running(shop, "pass hang") as (run, _):
            await ui.press("escape", "6")
            await ui.sees("1 passed", "x cancel")
            await ui.press("x")
            await ui.sees("□ cancelled", "^r resume")
        await ui.press("ctrl+r")
        ui.burst(*"$3", "enter")
        await ui.sees("Press Enter again to start")
        assert not resumed
        await ui.press("enter")
        await ui.sees("▶ running", "of $3.00")
    assert (resumed[0].manifest.id, run.status().changed) == (run.manifest.id, {"budget": 3})


async def test_a_run_in_which_every_call_fails_has_its_cause_in_the_list(shop):
    finished(shop, ["error"] * 30, text=HOSTILE)
    async with workbench(shop, size=(200, 40)) as ui:
        await ui.press("escape", "6")
        await ui.sees("stopped")
        listed = [line[:64] for line in ui.lines]
        assert any("the stub refused [/tmp/x] [WIP] list[str] :key:" in line for line in listed)
        await ui.press("enter")
        await ui.reads("Right [/tmp/x] [WIP] list[str] :key:")
        assert not any("[2J" in line for line in ui.lines if "Right" in line)


async def test_a_reviewer_filters_samples_and_opens_what_was_expected(shop):
    steps = ["correct correct", "F1 F1", "F4 F3", "error"]
    finished(shop, steps, judges=["first", "second"], entry=uid("Webhooks"))
    async with workbench(shop) as ui:
        await ui.press("escape", "6")
        await ui.reads("(Fleiss' kappa): 0.54 over 3 answers")
        await ui.press("enter", "f", "enter")
        await ui.sees("3 samples · failures and errors")
        await ui.press("f", *["down"] * 4, "enter")
        await ui.sees("1 sample · abstained (F1)", "Question 1?")
        await ui.press("f", *["down"] * 3, "enter")
        await ui.sees(
            "Question 2?", "An answer", "hallucinated (F4) · first", "wrong (F3) · second"
        )
        await ui.click("Right Question")
        await ui.until(lambda: ui.app.pane is ui.app.pane)
        await ui.selects(uid("Webhooks"))
        await ui.press("left_square_bracket")
        await ui.sees("1 sample · disagreements", "Question 2?")
        await ui.press("escape")
        await ui.sees("1 run")


async def test_two_runs_are_compared(shop):
    before = finished(shop, "pass fail pass")
    finished(shop, "fail pass pass")
    async with workbench(shop) as ui:
        await ui.press("escape", "6")
        await ui.sees("d compare")
        await ui.press("d", "enter")
        await ui.sees("1 now fail, 1 now pass", "pass → fail", "fail → pass", but_not="Question 2")
        await ui.sees("0.67", "+0.00", "no change")
        await ui.press("down")
        await ui.reads(f"Before, in {before.manifest.short_id} ✓ passed")


async def test_calibration_is_labelled_blind_and_then_shows_agreement(shop):
    steps = ["correct F4", "F4 F4"]
    finished(shop, steps, judges=["first", "second"], calibration=True)
    telling = ("Because", "passed", "failed", "✓", "✗", "(F4)", "kappa", "disagree")
    async with workbench(shop) as ui:

        async def sees_blind(*texts):
            await ui.sees(*texts)
            assert [text for text in telling if text in ui.screen] == []

        await ui.press("escape", "6")
        await sees_blind("You have labelled 0 of 2")
        await ui.press("enter", "f")
        await sees_blind("needs your label", "votes hidden", "An answer to")
        await ui.press("escape")
        await sees_blind("You have labelled 0 of 2")
        await ui.press("L", "enter")
        await ui.sees("Choose a label first")
        await ui.press("c", "enter")
        await sees_blind("Label 2 of 2", "Question 1?")
        ui.burst("c", "3", "down", *"off by 1", "enter")
        await ui.reads("first same verdict 2 of 2, same label 1")
        await ui.reads("second same verdict 1 of 2, same label 0")
    stored = [json.loads(path.read_text()) for path in shop.path.glob(".ktw/evals/labels/*/*")]
    label = {"verdict": "incorrect", "failure_mode": "F3", "rationale": "off by 1"}
    assert [one["human_label"] for one in stored if one["sample"][0] == "q1"] == [label]


async def test_a_live_list_follows_new_samples_until_the_cursor_moves(shop, monkeypatch):
    monkeypatch.setattr(content, "_ROWS_AROUND", 5)
    source = finished(shop, ["pass"] * 30, concurrency=1)
    lines = (source.folder / "samples.jsonl").read_bytes().splitlines(keepends=True)
    asked = [json.loads(line)["detail"]["question"] for line in lines]
    run, lock = create(shop, ["pass"] * 30)

    def show(count):
        (run.folder / "samples.jsonl").write_bytes(b"".join(lines[:count]))

    async with workbench(shop) as ui:
        await ui.press("escape", "6")
        await ui.sees("running")
        await ui.press("enter")
        await ui.sees("No sample is done yet")
        show(20)
        await ui.reads(asked[19])
        await ui.press("down")
        await ui.sees("2 of 20")
        show(30)
        await ui.sees("12 of 30")
        await ui.reads(asked[18])
        await ui.press("end")
        await ui.sees("30 of 30")
        await ui.press("up", "up")
        await ui.reads(asked[2])
        await ui.press("home")
        await ui.reads(asked[29])
    lock.release()
