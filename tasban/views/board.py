"""The table as pages show it: the board, the last throw, and each player's chance."""

from collections.abc import Sequence

from tasban.advice import Advice, solver_for, value_words
from tasban.dice import SortedThrow
from tasban.games.game import Dice, Names
from tasban.games.protocol import Move, Played, Position
from tasban.text import Child, Element, InputError, Listing, Words, _, el

RECENT = 8
"""So many of the last actions are enough to tell how a turn ended."""


def news(recent: Sequence[Played], names: Names) -> Words | None:
    if not recent:
        return None
    before, action, (_after, ending) = recent[-1]
    if ending:
        told = before.game.told_ending(recent) or ending.event
        return _("{name}'s turn: {ending}", name=names(before.seat), ending=told)
    if isinstance(action, Move):
        return _("{name}: {move}", name=names(before.chooser), move=action)
    return None


def announcement(recent: Sequence[Played], names: Names) -> Child:
    """What just happened, for a screen reader."""
    thrown, played = None, recent[-1] if recent else None
    if played and not isinstance(played.action, Move):
        faces = Listing(map(played.before.game.face_name, played.action))
        thrown = _("Thrown: {faces}.", faces=faces)
    return [thrown, " ", news(recent, names)]


def _last_throw(before: Position, throw: SortedThrow) -> Dice:
    try:
        events = [b.event for b in solver_for(before).branches(before) if throw in b.throws]
    except InputError:
        events = []
    return Dice(
        "thrown", _("thrown: {result}", result=events[0]) if events else _("just thrown"), throw
    )


def odds(advice: Advice, names: Names) -> Child:
    """Every player's chance to win, as one bar."""
    position = advice.position
    if advice.chances is None or position.over:
        return None
    rough = solver_for(position).caveat
    shares = []
    for seat in range(1, position.players + 1):
        chance = advice.chances[position.index_of(seat)]
        value = value_words(chance, position, exact=advice.exact)
        words = _("{name}: {value}", name=names(seat), value=value)
        shares.append(chance > 0 and el("div", words, style=f"--share:{100 * chance:.1f}%"))
    bar = el("div.tb-odds", shares, role="group", aria_label=_("Chance to win"))
    return [
        bar,
        not advice.exact
        and el("p.tb-caption", _("Estimated chances to win, if everyone plays well."), " ", rough),
    ]


def table(
    position: Position,
    recent: Sequence[Played],
    names: Names,
    *extra: Child,
    on_board: dict[str, str] | None = None,
) -> Element:
    game = position.game
    piles = game.dice(position)
    thrown, played = None, recent[-1] if recent else None
    if played and not isinstance(played.action, Move):
        thrown = f"{played.action} at {played.before}"
        if not any(pile.role == "thrown" and pile.faces for pile in piles):
            piles = [_last_throw(played.before, played.action), *piles]
    told = news(recent, names)
    return el(
        "div.tb-table",
        el("div", game.board(position, names), **on_board or {}),
        extra,
        told and el("p.tb-news", told),
        game.tray(piles),
        data_throw=thrown,
    )
