"""The app's screen as an image, cell by cell as a terminal draws it."""

from functools import cache

from PIL import Image, ImageDraw, ImageFont
from rich.cells import cell_len
from rich.style import Style
from textual.app import App

from tests.driver import strips_of

_FONTS = {False: "DejaVuSansMono.ttf", True: "DejaVuSansMono-Bold.ttf"}
# The sizes at which this font's cell is whole pixels, so that borders join.
SMALL, LARGE = (15, 9, 18), (20, 12, 23)


@cache
def _font(is_bold: bool, points: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(_FONTS[is_bold], points)


@cache
def _glyph(character: str, is_bold: bool, scale: tuple[int, int, int]) -> Image.Image:
    points, width, height = scale
    mask = Image.new("L", (width * max(cell_len(character), 1), height))
    ImageDraw.Draw(mask).text((0, 0), character, 255, _font(is_bold, points))
    return mask


def _colours(style: Style) -> tuple[tuple[int, ...], tuple[int, ...]]:
    text_colour = tuple(style.color.get_truecolor()) if style.color else (255, 255, 255)
    background = (
        tuple(style.bgcolor.get_truecolor(foreground=False)) if style.bgcolor else (0, 0, 0)
    )
    return (background, text_colour) if style.reverse else (text_colour, background)


def picture(app: App[None], scale: tuple[int, int, int] = SMALL) -> Image.Image:
    _, width, height = scale
    image = Image.new("RGB", (app.size.width * width, app.size.height * height))
    for row, strip in enumerate(strips_of(app)):
        x, y = 0, row * height
        for text, style, _ in strip:
            style = style or Style()
            text_colour, background = _colours(style)
            right = x + cell_len(text) * width
            image.paste(background, (x, y, right, y + height))
            if style.underline:
                image.paste(text_colour, (x, y + height - 2, right, y + height - 1))
            for character in text:
                if character != " ":
                    image.paste(text_colour, (x, y), _glyph(character, bool(style.bold), scale))
                x += cell_len(character) * width
    return image


def sheet(images: list[Image.Image], columns: int = 2, gap: int = 12) -> Image.Image:
    width, height = images[0].width + gap, images[0].height + gap
    whole = Image.new("RGB", (width * columns, height * -(-len(images) // columns)), "grey")
    for at, image in enumerate(images):
        whole.paste(image, (at % columns * width + gap // 2, at // columns * height + gap // 2))
    return whole
