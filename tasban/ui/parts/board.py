"""The table as pages show it: the board, the last throw, and each player's chance."""

from collections.abc import Sequence

from tasban.dice import SortedThrow
from tasban.engine.advice import Advice, solver_for
from tasban.engine.position import Move, Names, Played, Position
from tasban.text import InputError, Listing, Words, _
from tasban.ui.games.display import Dice, display_of
from tasban.ui.markup import Attribute, Child, Element, el
from tasban.ui.parts.choices import OnDice
from tasban.ui.parts.picking import dice_to_pick, is_picked
from tasban.ui.wording.values import value_words

RECENT = 8
"""So many of the last actions are enough to tell how a turn ended."""
_SEATS = ("#ffe08a", "#8cc8f5", "#fff", "#d58cb8", "#7fd6a8", "#f0904a", "#a9b0b8")


def news(recent: Sequence[Played], names: Names) -> Words | None:
    if not recent:
        return None
    before, action, (_after, ending) = recent[-1]
    if before.players == 1:
        return ending.event if ending else action.told(names) if isinstance(action, Move) else None
    if ending:
        told = display_of(before.game).told_ending(recent) or ending.event
        return _("{name}'s turn: {ending}", name=names(before.seat), ending=told)
    if isinstance(action, Move):
        return _("{name}: {move}", name=names(before.chooser), move=action.told(names))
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
        search = before.game.deepening(before)
        solver = search.quick if search else solver_for(before)
        events = [b.event for b in solver.branches(before) if throw in b.throws]
    except InputError:
        events = []
    return Dice(
        "thrown", _("thrown: {result}", result=events[0]) if events else _("just thrown"), throw
    )


def chances_to_win(advice: Advice, names: Names) -> Child:
    """Every player's chance to win, as one bar."""
    position = advice.position
    if advice.chances is None or position.over:
        return None
    rough = advice.options[0].solver.caveat
    parts, named = [], []
    for seat in range(1, position.players + 1):
        if chance := advice.chances[position.index_of(seat)]:
            value, colour = value_words(chance, position, exact=advice.exact), _SEATS[seat - 1]
            parts.append(el("i", style=f"flex:{chance:.4f};background:{colour}"))
            words = _("{name}: {value}", name=names(seat), value=value)
            named.append(el("span", el("i", style=f"background:{colour}"), " ", words))
    bar = el(
        "div.tb-odds",
        el("div", parts),
        el("p.tb-key", named),
        role="group",
        aria_label=_("Chance to win"),
    )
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
    on_dice: OnDice | None = None,
) -> Element:
    game = position.game
    piles = display_of(game).dice(position)
    thrown, played = None, recent[-1] if recent else None
    if played and not isinstance(played.action, Move):
        thrown = f"{played.action} at {played.before}"
        if not any(pile.role == "thrown" and pile.faces for pile in piles):
            piles = [_last_throw(played.before, played.action), *piles]
    told, motion = news(recent, names), played and display_of(game).motion(played)
    taps: dict[int, dict[str, Attribute]] = {
        face: {**on_dice(move), "aria_label": move.told(names)}
        for face, move in display_of(game).dice_to_tap(position).items()
        if on_dice
    }
    return el(
        "div.tb-table",
        el("div", display_of(game).board(position, names), **on_board or {}),
        extra,
        told and el("p.tb-news", told),
        dice_to_pick(on_dice.screen, position)
        if on_dice and is_picked(position)
        else display_of(game).tray(piles, taps),
        data_throw=thrown,
        data_motion=motion and " ".join(map(str, [*motion, position])),
    )
