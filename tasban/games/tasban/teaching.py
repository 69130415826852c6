"""What the pages say about a Tasban position."""

from tasban.games.game import DecisionMap, Dice
from tasban.games.protocol import ROLL_AGAIN, WIN, Event, Move
from tasban.games.tasban import words
from tasban.games.tasban.rules import DICE, OWN_SHIP, Phase, TasbanPosition, groups
from tasban.games.tasban.throws import RUNGS, rerolls
from tasban.text import Percent, Words, _, n_


def dice(position: TasbanPosition) -> list[Dice]:
    if position.phase is Phase.GROUP:
        sixes = position.opening.count(6)
        return [
            Dice("thrown", _("opening roll"), position.opening[: DICE - sixes]),
            Dice("aside", _("set aside"), (6,) * sixes),
        ]
    waiting = position.left if position.phase in _ROLLING else position.dice_to_throw
    sixes = DICE - position.alike - position.left if position.alike else 0
    return [
        Dice("held", _("held"), (position.face,) * position.alike),
        Dice("waiting", _("to roll"), (0,) * waiting),
        Dice("aside", _("set aside"), (6,) * sixes),
    ]


_ROLLING = (Phase.SKULL, Phase.FIRE_OR_ROLL)


def question(position: TasbanPosition) -> Words:
    moves = position.moves
    if words.TAKE_DUD in moves:
        return _("A dud: no pair for an intact cannon.")
    if words.PASS in moves:
        return _("The only pairs are wrecked cannons'.")
    if position.phase is Phase.FIRE_OR_ROLL:
        if not position.left:
            return _("No die is left to roll.")
        return _("Fire, or roll again?") if words.FIRE in moves else _("Stop, or roll again?")
    return {
        Phase.OPENING: _("The opening roll"),
        Phase.GROUP: _("Which dice do you hold?"),
        Phase.SKULL: _("Where does the skull go?")
        if OWN_SHIP not in position.targets
        else _("Attack, or repair?"),
        Phase.REROLL: _("Roll for more {face}s", face=position.face),
        Phase.HIT: _("What do you hit?"),
        Phase.MEND: _("What do you repair?"),
        Phase.DEFEND: _("Defend, at the cost of a sail?"),
        Phase.DEFENCE: _("The defence roll"),
    }[position.phase]


def _misses(position: TasbanPosition) -> int:
    piles = rerolls(position.face, position.left, position.switched)
    return sum(sum(pile.values()) for kind, pile in piles.items() if isinstance(kind, Event))


def detail(position: TasbanPosition, move: Move) -> Words | None:
    after = position.choices()[move].position
    assert isinstance(after, TasbanPosition)
    if move == words.FIRE:
        prize = words.prize(position.alike)
        if position.ships[position.target].sails:
            return _("aims at {prize}; can be defended", prize=prize)
        return _("hits {prize}", prize=prize)
    if move == ROLL_AGAIN:
        return _("risk of a miss {risk}", risk=Percent(_misses(position) / 6**position.left, 0))
    if position.phase is Phase.GROUP and after.alike:
        return words.with_dice_left(words.holding(after.alike), after.left)
    if after.phase is Phase.DEFENCE:
        return _("works on {n} of the 6 faces", n=position.ships[position.target].sails or 0)
    return _("needs five alike") if move == words.DECLARE_REPAIR else None


def reason(position: TasbanPosition, best: Move) -> Words | None:
    if position.phase is Phase.FIRE_OR_ROLL and position.left:
        return _fire_or_roll_reason(position, best)
    after = position.choices()[best].position
    assert isinstance(after, TasbanPosition)
    if position.goal != WIN:
        return None
    if after.over:
        return _("It sinks the last rival.")
    if best == words.DECLARE_REPAIR:
        return _("A small chance of a repair is worth more here than an attack.")
    if position.phase is Phase.DEFEND:
        if best == words.ACCEPT:
            return _("The sail is worth more against a later, heavier hit.")
        return _("The chance to cancel this hit is worth more than the sail.")
    if position.phase is Phase.GROUP:
        if not after.alike:
            return _("A torn sail is certain, and weakens every later defence.")
        sizes = groups(position.opening, position.ships[0].cannons).values()
        if min(sizes) < after.alike:
            return _("The larger group hits harder without any risk.")
        if max(sizes) > after.alike:
            return _("The smaller group hits where the rival is weakest.")
    if position.phase is Phase.HIT:
        return _("This is the damage that the rival can least afford.")
    return None


def _fire_or_roll_reason(position: TasbanPosition, best: Move) -> Words:
    misses, total = _misses(position), 6**position.left
    if best != ROLL_AGAIN:
        return _("A reroll would miss {misses} times in {total}.", misses=misses, total=total)
    if position.goal != WIN:
        return _("Stopping now cannot reach the goal.")
    if position.target == OWN_SHIP:
        return _("Giving up repairs nothing, so there is little to lose.")
    return n_(
        "The group grows only {n} time in {total}, but the bigger hit is worth the risk.",
        "The group grows {n} times in {total}, and the bigger hit is worth the risk.",
        total - misses,
        total=total,
    )


def decision_map(position: TasbanPosition) -> DecisionMap | None:
    if position.over:
        return None
    aimed = position.alike > 0 and position.phase is not Phase.SKULL
    base = position.at_opening().but(
        phase=Phase.FIRE_OR_ROLL,
        face=position.face or position.ships[0].cannons[-1],
        target=position.target if aimed else position.rivals[0],
    )
    cells = {(alike, left): base.but(alike=alike, left=left) for alike, left in RUNGS if left}
    return DecisionMap(_("Map: fire or roll again?"), _("dice held"), _("dice left"), cells)
