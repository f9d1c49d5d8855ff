import pytest
from rich.cells import cell_len
from textual.app import App

from ktw_tui.widgets.row_list import Row, RowList
from ktw_tui.widgets.styled_text import Line, Span

pytestmark = pytest.mark.anyio


class Host(App):
    def compose(self):
        self.list = RowList()
        yield self.list


def rows(*keys):
    return [Row([Line([Span(key or "heading")])], key) for key in keys]


def painted(widget):
    return [widget.render_line(y).text for y in range(widget.size.height)]


async def test_the_cursor_passes_over_headings_and_stops_at_the_ends():
    async with Host().run_test() as pilot:
        pilot.app.list.show(rows("", "a", "", "b", ""))
        visited = []
        for key in ("up", "down", "down", "home"):
            await pilot.press(key)
            visited.append(pilot.app.list.key)
        assert visited == ["a", "b", "b", "a"]


async def test_rows_added_above_leave_the_selected_row_where_it_is_on_screen():
    keys = [f"row {n}" for n in range(100)]
    async with Host().run_test(size=(20, 10)) as pilot:
        listed = pilot.app.list
        listed.show(rows(*keys))
        await pilot.press("pagedown", "pagedown", "up")
        before = painted(listed)
        listed.show(rows("new", "newer", *keys), listed.key, in_place=True)
        await pilot.pause()
        assert (listed.key, painted(listed)) == ("row 19", before)


@pytest.mark.parametrize("width", [3, 10, 11])
async def test_wide_characters_are_cut_to_the_width(width):
    async with Host().run_test(size=(width, 2)) as pilot:
        pilot.app.list.show([Row([Line([Span("缓存" * 9)], [Span("类型")])], "a")])
        await pilot.pause()
        assert cell_len(painted(pilot.app.list)[0]) == width


async def test_a_jump_straight_after_new_rows_keeps_the_cursor_in_view():
    app = App()
    async with app.run_test(size=(30, 10)) as pilot:
        await app.mount(rows := RowList())
        rows.styles.height = 5
        await pilot.pause()
        rows.show([Row([Line([Span(f"row {n}")])], str(n)) for n in range(50)])
        rows.action_end(1)
        await pilot.pause()
        assert (rows.key, rows.scroll_y) == ("49", 45)


async def test_wide_characters_wrap_without_loss():
    text = "決定の理由 " * 8
    async with Host().run_test(size=(24, 12)) as pilot:
        pilot.app.list.show([Row([Line([Span(text)])], wraps=True)])
        assert " ".join(painted(pilot.app.list)).split() == text.split()
