"""`python -m ktw_tui` is `ktw`."""

from .main import console

console()
