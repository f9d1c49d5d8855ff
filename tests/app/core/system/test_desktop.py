import pytest

from ktw_tui.core.system.desktop import editor_command, run_in_terminal
from ktw_tui.core.system.errors import BadInput

PATH = "/repo/a; $(b).md"


@pytest.mark.parametrize(
    ("setting", "expected"),
    [
        ("", ["vi", "+7", PATH]),
        ("nano -w", ["nano", "-w", "+7", PATH]),
        ("code --wait", ["code", "--wait", "--goto", f"{PATH}:7"]),
        ("hx", ["hx", f"{PATH}:7"]),
        ("idea", ["idea", "--line", "7", PATH]),
    ],
)
def test_each_editor_is_given_the_line_its_own_way(tmp_path, setting, expected):
    (tmp_path / expected[0]).touch(0o755)
    assert editor_command({"EDITOR": setting, "PATH": str(tmp_path)}, PATH, 7) == expected


def test_an_editor_that_cannot_work_is_reported():
    with pytest.raises(BadInput, match="check its quotes"):
        editor_command({"EDITOR": "'vi"}, PATH, 1)
    assert run_in_terminal(["false"]) == "false exited with status 1"
