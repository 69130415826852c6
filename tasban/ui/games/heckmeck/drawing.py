"""Heckmeck's grill, tiles and stacks, in SVG."""

from functools import cache

from tasban.engine.heckmeck import words
from tasban.engine.heckmeck.rules import HeckmeckPosition
from tasban.engine.heckmeck.tiles import TILES, WORM, worms_in, worms_on
from tasban.engine.position import Names
from tasban.text import Words, _
from tasban.ui.games import drawing
from tasban.ui.games.drawing import INK, PAPER, RED, TapTo, numeral
from tasban.ui.markup import Child, Element, Raw, el

_WORMS_AT = {
    1: [(22, 44)],
    2: [(22, 38), (22, 50)],
    3: [(12, 38), (32, 38), (22, 50)],
    4: [(12, 38), (32, 38), (12, 50), (32, 50)],
}
_ROW = "display:flex;flex-wrap:wrap;gap:3px"


def worm(x: float, y: float, scale: float = 1) -> str:
    """Return the SVG of a worm that is centred on a point. Unscaled, it fits a box of 30 × 16."""
    return (
        f'<g transform="translate({x} {y}) scale({scale})">'
        f'<path d="M-12 4q3-13 7-4t8 0t7-3" fill="none" stroke="{RED}" stroke-width="5"'
        ' stroke-linecap="round"/>'
        f'<circle cx="11" cy="-3" r="4" fill="{RED}"/>'
        '<circle cx="12" cy="-4" r="1.2" fill="#fff"/></g>'
    )


@cache
def die(face: int, role: str = "thrown") -> Element:
    """Draw a Heckmeck die, which has a worm in place of the six."""
    if face == WORM:
        return drawing.draw_die(Raw(worm(19.5, 21)), words.face_name(face), role)
    return drawing.die(face, role)


@cache
def draw_tile(tile: int, look: str = "up") -> Element:
    """Draw a tile that is face "up", "turned" over, or "gone" from its place to a stack."""
    frame = '<rect x="1" y="1" width="42" height="58" rx="6" {}/>'
    label: Words
    if look == "up":
        worms = "".join(worm(x, y, 0.6) for x, y in _WORMS_AT[worms_on(tile)])
        face = frame.format(f'fill="{PAPER}" stroke="{INK}"')
        line = f'<path d="M7 29h30" stroke="{INK}" opacity=".4"/>'
        shapes, label = [Raw(face + line + worms), numeral(tile, 22, 23, 21)], words.took(tile)
    elif look == "turned":
        back = frame.format(f'fill="#55606b" stroke="{INK}"')
        cross = '<path d="M14 36l16 16M30 36l-16 16" stroke="#fff" stroke-width="2"/>'
        shapes = [Raw(back + cross), numeral(tile, 22, 23, 17, "#fff")]
        label = _("Tile {tile}: turned over", tile=tile)
    else:
        outline = frame.format(
            'fill="none" stroke="currentColor" stroke-dasharray="3 4" opacity=".6"'
        )
        shapes, label = [Raw(outline)], _("Tile {tile}: in a stack", tile=tile)
    return el(
        "svg.tb-tile",
        shapes,
        viewBox="0 0 44 60",
        width=44,
        height=60,
        role="img",
        aria_label=label,
    )


def _moved(table: HeckmeckPosition, tile: int, place: int | str) -> HeckmeckPosition:
    """Return the table with a tile on the "grill", "turned" over, or on the stack at an index."""
    grill = [other for other in table.grill if other != tile]
    stacks = [[other for other in stack if other != tile] for stack in table.stacks]
    if place == "grill":
        grill.append(tile)
    elif isinstance(place, int):
        stacks[place].append(tile)
    return table.but(grill=tuple(sorted(grill)), stacks=tuple(map(tuple, stacks)))


def _movable(
    table: HeckmeckPosition, tile: int, drawn: Element, names: Names, tap: TapTo | None
) -> Child:
    """Make a tile unfold, when tapped, a menu of the places that it can be moved to."""
    if tap is None:
        return drawn
    places: dict[int | str, Words] = {"grill": _("On the grill"), "turned": _("Turned over")}
    for seat in range(1, table.players + 1):
        places[table.index_of(seat)] = names(seat)
    menu = (
        el("button", label, **tap(_moved(table, tile, place))) for place, label in places.items()
    )
    title = el("b", _("Move tile {tile}:", tile=tile))
    return el("details.tb-menu", el("summary", drawn), el("div", title, menu), name="tb-tile")


def _stack(position: HeckmeckPosition, seat: int, names: Names, tap: TapTo | None) -> Element:
    """Draw one seat's name, its tiles from the top down, and its number of worms."""
    stack = position.stacks[position.index_of(seat)]
    moving = seat == position.seat and not position.over
    tiles = (_movable(position, tile, draw_tile(tile), names, tap) for tile in reversed(stack))
    return el(
        "div.tb-stack",
        el(
            "div.tb-name",
            el("b", names(seat)),
            moving and [" ", el("span.tb-badge", _("to play"))],
        ),
        el(
            "div.tb-tiles",
            tiles,
            el("span.tb-caption", words.worms(worms_in(stack))),
            style=_ROW,
            role="group",
            aria_label=_("Top tile first"),
        ),
        class_="tb-mover" if moving else None,
        data_seat=seat,
    )


def board(position: HeckmeckPosition, names: Names, tap: TapTo | None = None) -> Element:
    """Draw the grill and every player's stack. With `tap`, each tile can be moved."""
    stacked = {tile for stack in position.stacks for tile in stack}

    def place(tile: int) -> Child:
        if tile in stacked:
            return draw_tile(tile, "gone")
        look = "up" if tile in position.grill else "turned"
        return _movable(position, tile, draw_tile(tile, look), names, tap)

    stacks = (_stack(position, seat, names, tap) for seat in range(1, position.players + 1))
    return el(
        "div.tb-heckmeck",
        el(
            "div.tb-grill",
            map(place, TILES),
            style=_ROW,
            dir="ltr",
            role="group",
            aria_label=_("The grill"),
        ),
        el("div.tb-stacks", stacks, style="display:flex;flex-wrap:wrap;gap:.3em .8em"),
    )
