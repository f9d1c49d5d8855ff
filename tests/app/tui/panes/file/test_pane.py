import pytest

from ktw_tui.tui.common.places import file_place
from ktw_tui.tui.pages.highlighting import highlighted, text_lines
from ktw_tui.tui.panes.file import pane
from tests.driver import workbench
from tests.support import uid

pytestmark = pytest.mark.anyio

PAY = f"""RATE = 1

# {uid("Whole cents")[:8]}
def total():
    return 1


# The bank hangs up after a minute, so we give up first.
TIMEOUT = 45

RETRIES = 3
"""


@pytest.fixture
def paying(shop):
    shop.write("src/pay.py", PAY)
    shop.commit("Take payments")
    shop.write("src/pay.py", "import os\n" + PAY.replace("= 3", "= 5"))
    shop.commit("Retry more\n\nThree tries lost orders at night.", author="Other")
    return shop


async def test_each_run_is_beside_its_reason_and_steps_back(paying):
    async with workbench(paying, size=(80, 24)) as ui:
        ui.burst(*"src/pay.py:12", "enter")
        await ui.sees("View src/pay.py:12", "wrote this line")
        ui.burst("v")
        await ui.sees("Whole cents", "The bank hangs", "Retry more", "12 RETRIES = 5")
        await ui.sees("Three tries lost orders at night.")
        ui.burst("b")
        await ui.sees("src/pay.py as of", "11 RETRIES = 3", "Take payments")
        assert ui.app.pane.place.row == "11"
        ui.burst("b")
        await ui.is_told("there is nothing earlier")
        ui.burst("[")
        await ui.sees("12 RETRIES = 5", "Three tries")
        ui.burst("K")
        await ui.sees("Lines 9-11", "so we give up first")
        ui.burst("[")
        await ui.sees("reasons for this code")


async def test_reasons_are_sought_again_only_after_a_change(paying, monkeypatch):
    asked, annotate = [], pane.annotate
    monkeypatch.setattr(pane, "annotate", lambda *a, **k: asked.append(a) or annotate(*a, **k))
    async with workbench(paying, start=file_place("src/pay.py", 12)) as ui:
        await ui.sees("Three tries lost orders at night.", "no lint findings")
        await ui.rests()
        monitor, count = ui.app.pane.monitor, len(asked)
        checks = monitor.state.checks
        monitor.refresh()
        await ui.until(lambda: monitor.state.checks > checks)
        await ui.rests()
        assert len(asked) == count
        paying.write("src/pay.py", PAY.replace("= 3", "= 7"))
        await ui.sees("RETRIES = 7", "not committed yet")


async def test_it_opens_from_a_comment_the_top_row_and_the_palette(paying):
    async with workbench(paying) as ui:
        ui.burst(*"bank hangs", "enter")
        await ui.sees("1 hit")
        ui.burst("v")
        await ui.until(lambda: ui.app.pane.place[:3] == ("file", ":src/pay.py", "9"))
        ui.burst("ctrl+p", *"pay.py:5")
        await ui.sees("Files", "≡ src/pay.py")
        ui.burst("enter")
        await ui.sees("Floats round badly.")
        assert ui.app.pane.entry == uid("Whole cents")
        ui.burst("/", "ctrl+u", *"src/pay.py", "enter")
        await ui.sees("View src/pay.py")
        ui.burst("home", "enter")
        await ui.sees("1 import os")
        paying.write("src/pay.py", "\0")
        ui.app.monitor.refresh()
        await ui.sees("src/pay.py cannot be shown: it is binary")


def test_highlighting_keeps_every_line_and_lets_no_escape_through():
    lines = text_lines(b'\xef\xbb\xbf\r\n\ndef a():\r\n\treturn "\x1b[2J\r[b]\xff"\n\n')
    spans = highlighted(lines, "a.py")
    assert ["".join(one.text for one in line) for line in spans] == lines
    assert (len(lines), spans[2][0].style, "".join(lines).isprintable()) == (5, "code", True)
