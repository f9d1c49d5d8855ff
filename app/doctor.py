"""`ktw doctor` as it is run: the command, joined with the workbench's check of `[keys]`."""

from .commands.doctor import Doctor
from .tui.specs.keymap import Keymap, load_keymap


class DoctorWithKeys(Doctor):
    """Checks the installation, the project and the workbench's keys."""

    def read_keys(self) -> Keymap:
        return load_keymap()
