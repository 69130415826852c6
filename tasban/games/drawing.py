"""Dice, the palette, and the other small things that every board is drawn with."""

from collections.abc import Callable
from functools import cache

from tasban.games.protocol import Position, Tone
from tasban.text import Child, Element, Number, Raw, Words, _, el

TapTo = Callable[[Position], dict[str, str]]
"""The attributes that make an element lead to a position."""

INK, PAPER, GOLD, RED = "#1d2733", "#fffdf7", "#f2b632", "#b5322a"

# Losses are warm and gains are blue, in steps of lightness, so that hue never has to tell them
# apart.
PALETTE: dict[Tone, str] = {
    "harm": "#c2450c",
    "loss": "#f0b04a",
    "none": "#a9b0b8",
    "gain1": "#a8d4f0",
    "gain2": "#5cade0",
    "gain3": "#1f73b7",
    "gain4": "#3f4c9c",
    "special": "#d58cb8",
}
_DARK_TONES = ("harm", "gain3", "gain4")


def tone_style(tone: Tone) -> str:
    """CSS for something filled with an outcome's colour, with writing that reads on it."""
    return f"background:{PALETTE[tone]};color:{'#fff' if tone in _DARK_TONES else INK}"


_PIPS = {0: "", 1: "4", 2: "26", 3: "246", 4: "0268", 5: "02468", 6: "023568"}
_DIE_FILLS = {"held": "#ffe08a", "aside": "#ccd2d9"}


def worm(x: float, y: float, scale: float = 1) -> str:
    """A worm that fits a box of 30 × 16, scaled, about a point."""
    return (
        f'<g transform="translate({x} {y}) scale({scale})">'
        f'<path d="M-12 4q3-13 7-4t8 0t7-3" fill="none" stroke="{RED}" stroke-width="5"'
        ' stroke-linecap="round"/>'
        f'<circle cx="11" cy="-3" r="4" fill="{RED}"/>'
        '<circle cx="12" cy="-4" r="1.2" fill="#fff"/></g>'
    )


def face_name(face: int, *, worm_for_six: bool) -> Words:
    return _("worm") if worm_for_six and face == 6 else Number(face)


@cache
def die(face: int, role: str = "thrown", *, worm_for_six: bool = False) -> Element:
    """A die showing a face, or an empty outline for 0."""
    if face:
        look = f'fill="{_DIE_FILLS.get(role, PAPER)}" stroke="{INK}"'
    else:
        look = 'fill="none" stroke="currentColor" stroke-dasharray="5 4"'
    shapes = f'<rect x="2" y="2" width="36" height="36" rx="8" stroke-width="1.5" {look}/>'
    label = face_name(face, worm_for_six=worm_for_six) if face else _("a die to throw")
    if worm_for_six and face == 6:
        shapes += worm(19.5, 21)
    else:
        for place in map(int, _PIPS[face]):
            x, y = 11 + 9 * (place % 3), 11 + 9 * (place // 3)
            shapes += f'<circle cx="{x}" cy="{y}" r="3.5" fill="{INK}"/>'
    return el(
        "svg.tb-die",
        Raw(shapes),
        viewBox="0 0 40 40",
        width=40,
        height=40,
        role="img",
        aria_label=label,
    )


def numeral(number: int, x: float, y: float, size: float, fill: str = INK) -> Element:
    return el(
        "text", number, x=x, y=y, font_size=size, font_weight=700, fill=fill, text_anchor="middle"
    )


def tappable(shapes: Child, label: Words, tap: dict[str, str] | None, box: str) -> Child:
    """Shapes as an SVG button, if there is a tap. `box` holds the attributes of its rectangle."""
    if tap is None:
        return shapes
    target = Raw(f'<rect class="tb-target" {box} rx="6" fill="transparent"/>')
    return el("g", shapes, target, role="button", tabindex=0, aria_label=label, **tap)
