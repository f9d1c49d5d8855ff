import re

from ktw_tui.widgets import glyphs
from tests.support import SOURCE_ROOT

# Geometric shapes, symbols and dingbats. Arrows, lines and blocks are drawings.
SYMBOL = "[\u25a0-\u27bf]"


def test_a_symbol_has_one_meaning():
    symbols = [glyph.text for glyph, _ in glyphs.LEGEND]
    assert len(symbols) == len(set(symbols))


def test_every_symbol_on_screen_comes_from_the_table():
    listed = [glyph.text for glyph, _ in glyphs.LEGEND if not glyph.text.isascii()]
    symbol = re.compile("|".join([SYMBOL, *listed]))
    sources = [*SOURCE_ROOT.glob("app/tui/**/*.py"), *SOURCE_ROOT.glob("widgets/*.py")]
    assert [path.name for path in sources if symbol.search(path.read_text())] == ["glyphs.py"]
