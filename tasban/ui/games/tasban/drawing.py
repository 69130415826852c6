"""Tasban's ships, in SVG."""

from collections.abc import Callable, Iterator
from functools import cache

from tasban.engine.position import Names
from tasban.engine.tasban import words
from tasban.engine.tasban.rules import OWN_SHIP, Phase, TasbanPosition
from tasban.engine.tasban.ship import CANNONS, CREW, HULL, SAILS, Piece, Ship
from tasban.text import Listing, Words, _, n_
from tasban.ui.games.drawing import GOLD, INK, PAPER, TapTo, numeral, tappable
from tasban.ui.markup import Child, Element, Raw, el

_WOOD, _DARK_WOOD, _SKY, _SEA = "#b97a3f", "#6b3f1d", "#dff0f7", "#2f7fa8"
SHIRTS = ("#b5322a", "#1f73b7", "#1c7c54", "#7a4b9c")

# Every piece has a box at least 48 wide and high, which stays 44 px on a phone.
_CREW_AT = [(35 + 50 * column, 92) for column in range(6)] + [(35, 42), (285, 42)]
_SAILS_AT = [(85 + 50 * column, 38) for column in range(SAILS)]

_BALL = (
    f'<circle r="12" fill="{INK}" stroke="#fff" stroke-width="2"/><circle cx="-4" cy="-4" r="3" '
    'fill="#8793a1"/>'
)
_SKULL = (
    f'<circle r="19" fill="{INK}"/><path d="M-11-2a11 11 0 1 1 22 0q0 6-5 8v6h-12v-6q-5-2-5-8" '
    'fill="#fff"/>'
    f'<circle cx="-4.5" cy="-2" r="3.2" fill="{INK}"/><circle cx="4.5" cy="-2" r="3.2" '
    f'fill="{INK}"/>'
    f'<path d="M-2 7v5M2 7v5" stroke="{INK}" stroke-width="1.3"/>'
)


def _sailor(shirt: str) -> str:
    return (
        f'<path d="M-13 24v-12q0-12 13-12t13 12v12z" fill="{shirt}"/>'
        f'<circle cy="-8" r="9.5" fill="#f3c9a0" stroke="{INK}"/>'
        f'<path d="M-10-10a10 10 0 0 1 20 0l5 4z" fill="{shirt}"/>'
    )


_SAIL = (
    f'<path d="M-20-28h40q7 26 0 50q-20-7-40 0q7-24 0-50" fill="{PAPER}" stroke="{INK}" '
    'stroke-width="1.5"/>'
)
_FURLED = f'<rect x="-19" y="-29" width="38" height="7" rx="3.5" fill="#e6dcc3" stroke="{INK}"/>'
_CANNON = f'<circle r="19" fill="{GOLD}" stroke="{INK}" stroke-width="3"/>'
_PLANKS = (
    f'<rect x="-52" y="-17" width="104" height="34" rx="9" fill="#e0ad6e" stroke="{INK}" '
    'stroke-width="2"/>'
    f'<path d="M-52-6h104M-52 6h104M-18-17v11M16-6v12M-8 6v11" stroke="{_DARK_WOOD}"/>'
)
_BACKDROP = (
    f'<rect width="320" height="228" rx="16" fill="{_SKY}"/>'
    f'<path d="M0 196h320v16q0 16-16 16h-288q-16 0-16-16z" fill="{_SEA}"/>'
)
_BODY = (
    "".join(f'<path d="M{x} 6v110" stroke="{_DARK_WOOD}" stroke-width="3"/>' for x, _y in _SAILS_AT)
    + f'<path d="M12 66h46M262 66h46M13 66v50M307 66v50" stroke="{_DARK_WOOD}" stroke-width="5"/>'
    + f'<path d="M5 115h310q-6 74-44 103h-222q-38-29-44-103" fill="{_WOOD}" stroke="{_DARK_WOOD}" '
    'stroke-width="3"/>'
)


def skull() -> Element:
    """Draw the skull that marks the ship under attack."""
    label = _("the skull")
    return el(
        "svg.tb-skull",
        Raw(_SKULL),
        viewBox="-20 -20 40 40",
        width=22,
        height=22,
        role="img",
        aria_label=label,
    )


def _slots(ship: Ship, shirt: str) -> Iterator[tuple[Piece, bool, int, int, Child, Ship]]:
    """Yield each place's piece, whether it is intact, x, y, its shapes and the ship after a tap."""

    def after_a_tap(intact: int, place: int, least: int) -> int:
        """Return how many pieces are intact after a tap on the one at `place`.

        A tap damages the pieces from an intact one on, or restores those up to a damaged one.
        """
        return max(least, place if place < intact else place + 1)

    if ship.sails is not None:
        for n, (x, y) in enumerate(_SAILS_AT):
            tapped = ship._replace(sails=after_a_tap(ship.sails, n, 0))
            yield "sail", n < ship.sails, x, y, Raw(_SAIL), tapped
    for n, (x, y) in enumerate(_CREW_AT[:CREW]):
        tapped = ship._replace(crew=after_a_tap(ship.crew, n, 1))
        yield "crew", n < ship.crew, x, y, Raw(_sailor(shirt)), tapped
    for n in CANNONS:
        tapped = ship._replace(cannons=tuple(sorted({*ship.cannons} ^ {n})) or ship.cannons)
        shapes = [Raw(_CANNON), numeral(n, 0, 9, 26)]
        yield f"cannon{n}", n in ship.cannons, 4 + 52 * n, 141, shapes, tapped
    for n in range(HULL):
        tapped = ship._replace(hull=after_a_tap(ship.hull, n, 1))
        yield "hull", n < ship.hull, 104 + 112 * n, 191, Raw(_PLANKS), tapped


def describe(ship: Ship) -> Words:
    """List what is left of a ship, for a screen reader."""
    if not ship.afloat:
        return _("sunk")
    parts: list[Words] = [
        _("{n} crew", n=ship.crew),
        n_("cannon {list}", "cannons {list}", len(ship.cannons), list=Listing(ship.cannons)),
        n_("{n} hull section", "{n} hull sections", ship.hull),
    ]
    if ship.sails is not None:
        parts.append(n_("{n} sail", "{n} sails", ship.sails))
    return Listing(parts)


def _sinking(vessel: Element) -> Element:
    """Draw a ship tilted, and half under the waves."""
    waves = (
        f'<path d="M0 130q20-14 40 0{"t40 0" * 7}v82q0 16-16 16h-288q-16 0-16-16z" fill="{_SEA}"/>'
    )
    tilted = el("g", vessel, transform="translate(95 62) rotate(24) scale(.6)")
    return el("g", tilted, Raw(waves))


def draw_ship(
    ship: Ship, seat: int, tap: Callable[[Ship], dict[str, str]] | None = None
) -> Element:
    """Draw a ship in its seat's colour, with a cannonball on each damaged piece.

    With `tap`, each piece is a button. `tap` is given the ship as that button would leave it, and
    returns the button's attributes.
    """
    pieces: list[Child] = []
    if ship.sails is None:
        pieces += [el("g", Raw(_FURLED), transform=f"translate({x} {y})") for x, y in _SAILS_AT]
    for piece, intact, x, y, shapes, tapped in _slots(ship, SHIRTS[seat - 1]):
        name = words.piece_name(piece)
        label = _("{piece}: intact", piece=name) if intact else _("{piece}: damaged", piece=name)
        drawn = shapes if intact else [el("g", shapes, opacity=0.25), Raw(_BALL)]
        half = 54 if piece == "hull" else 25
        box = f'x="{-half}" y="-25" width="{2 * half}" height="50"'
        button = tappable(drawn, label, tap(tapped) if tap and ship.afloat else None, box)
        pieces.append(el("g", button, transform=f"translate({x} {y})"))
    vessel = el("g", Raw(_BODY), pieces)
    if not ship.afloat:
        vessel = _sinking(vessel)
    return el(
        "svg.tb-ship",
        Raw(_BACKDROP),
        vessel,
        viewBox="0 0 320 228",
        width="100%",
        role="group" if tap else "img",
        aria_label=describe(ship),
    )


@cache
def _still_ship(ship: Ship, seat: int) -> Element:
    """Draw a ship that cannot be tapped, and so can be cached."""
    return draw_ship(ship, seat)


def _berth(position: TasbanPosition, seat: int, names: Names, tap: TapTo | None) -> Element:
    """Draw a seat's ship under its name."""
    index = position.index_of(seat)
    ship = position.ships[index]
    aimed = position.alike > 0 and position.phase is not Phase.SKULL and position.target == index
    moving = index == 0 and not position.over

    def edit(changed: Ship) -> dict[str, str]:
        return tap(position.with_ship(index, changed)) if tap else {}

    caption = el(
        "div.tb-name",
        el("b", names(seat)),
        moving and [" ", el("span.tb-badge", _("repairing") if aimed else _("to play"))],
        aimed and index != OWN_SHIP and [" ", skull()],
        not ship.afloat and [" ", el("span", _("sunk"))],
    )
    drawn = draw_ship(ship, seat, edit) if tap else _still_ship(ship, seat)
    return el("div.tb-berth", caption, drawn, class_="tb-mover" if moving else None, data_seat=seat)


def board(position: TasbanPosition, names: Names, tap: TapTo | None = None) -> Element:
    """Draw every seat's ship. With `tap`, a tap on a piece damages or restores it."""
    seats = range(1, position.players + 1)
    return el(
        "div.tb-fleet",
        (_berth(position, seat, names, tap) for seat in seats),
        style="display:grid;grid-template-columns:var(--tb-berths,1fr 1fr);gap:.5em",
        data_ships=position.players,
    )
