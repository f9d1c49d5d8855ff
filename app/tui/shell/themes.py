"""The two themes. `quiet` is the colour of secondary text."""

from textual.theme import Theme

DARK = Theme(
    name="ktw-dark",
    dark=True,
    background="#14171f",
    surface="#1e232f",
    panel="#3a4256",
    foreground="#d9deea",
    primary="#7fb2ff",
    secondary="#c3a6f5",
    accent="#ffd173",
    success="#7fd6a0",
    warning="#f2a65a",
    error="#ff8593",
    variables={"quiet": "#939cb2"},
)
LIGHT = Theme(
    name="ktw-light",
    dark=False,
    background="#fbfaf7",
    surface="#eceae4",
    panel="#c2c3c8",
    foreground="#23272f",
    primary="#1a5cc0",
    secondary="#7040b0",
    accent="#855000",
    success="#1b7040",
    warning="#a34a00",
    error="#bd2438",
    variables={"quiet": "#5c6474"},
)
