"""The list of warnings and lint findings."""

from ...widgets.dialogs import Picker
from ...widgets.row_list import Row
from ...widgets.styled_text import Line
from ..common.spans import BLANK, message, span
from ..monitors.project import ProjectState

_MAX_PROBLEMS = 1_000
_WIDTH = 66


def problem_picker(state: ProjectState) -> Picker:
    """A row's key is `LINE:PATH`, as in a link to code."""
    problems = state.problems
    rows = [message(state.error, "bad", _WIDTH)] if state.error else []
    for path, line, text in problems[:_MAX_PROBLEMS]:
        place = Line([span(f"{path}:{line}" if line else path, "accent")])
        rows.append(Row([place, *message(text, "", _WIDTH).lines], f"{line}:{path}"))
    if len(problems) > _MAX_PROBLEMS:
        rows.append(message(f"and {len(problems) - _MAX_PROBLEMS:,} more; `ktw lint` lists them"))
    none = [BLANK, message("No warnings and no lint findings."), BLANK]
    return Picker("Warnings and lint findings", rows or none, "enter edit")
