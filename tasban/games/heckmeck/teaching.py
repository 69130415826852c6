"""What the pages say about a Heckmeck position."""

from fractions import Fraction

from tasban.dice import FACES
from tasban.games.game import DecisionMap, Dice
from tasban.games.heckmeck import words
from tasban.games.heckmeck.pieces import DICE, WORM, worms_in
from tasban.games.heckmeck.rules import BUST_KEEPS, HeckmeckPosition, Phase
from tasban.games.protocol import ROLL_AGAIN, WIN, Move
from tasban.text import Percent, Words, _, n_


def dice(position: HeckmeckPosition) -> list[Dice]:
    waiting = 0 if position.thrown or position.over else position.left
    return [
        Dice("held", _("kept: total {total}", total=position.total), position.kept[::-1]),
        Dice("thrown", _("just thrown"), position.thrown),
        Dice("waiting", _("to roll"), (0,) * waiting),
    ]


def question(position: HeckmeckPosition) -> Words:
    if position.phase is Phase.KEEP and set(position.thrown) <= set(position.kept):
        return _("Only faces that are already kept.")
    if position.phase is Phase.STOP_OR_ROLL and not position.may_roll:
        return _("Nothing is left to roll.")
    return {
        Phase.THROW: _("Roll the dice that are left") if position.kept else _("The first roll"),
        Phase.KEEP: _("Which face do you keep?"),
        Phase.STOP_OR_ROLL: _("Stop, or roll again?"),
        Phase.TAKE: _("Which tile do you take?"),
    }[position.phase]


def risk(position: HeckmeckPosition) -> Fraction:
    """The chance that the next roll shows only faces already kept."""
    return Fraction(len(set(position.kept)), len(FACES)) ** position.left


def _risk_words(position: HeckmeckPosition) -> Words:
    chance = Percent(risk(position), 0)
    if BUST_KEEPS in position.switched:
        return _("no new face {risk}", risk=chance)
    return _("bust risk {risk}", risk=chance)


def detail(position: HeckmeckPosition, move: Move) -> Words | None:
    after, ending = position.choices()[move]
    assert isinstance(after, HeckmeckPosition)
    if move == ROLL_AGAIN:
        return _risk_words(position)
    if ending and ending.event == words.BUST:
        lost = position.at_risk
        return _("lose tile {tile}", tile=lost[0]) if lost else _("no tile")
    if ending:
        return ending.event
    if after.phase is Phase.TAKE:
        return _("take a tile with {total}", total=after.total)
    if not after.may_roll:
        return _("total {total}, no further roll", total=after.total)
    return n_(
        "total {total}, {n} die left, {risk}",
        "total {total}, {n} dice left, {risk}",
        after.left,
        total=after.total,
        risk=_risk_words(after),
    )


def reason(position: HeckmeckPosition, best: Move) -> Words | None:
    if position.phase is Phase.KEEP:
        return _keep_reason(position, best)
    if position.phase is not Phase.STOP_OR_ROLL:
        return None
    chance = Percent(risk(position), 0)
    if position.goal == WIN and position.choices()[best].position.over:
        return _("It ends the game.")
    if best != ROLL_AGAIN:
        return _(
            "The next roll shows no new face with chance {risk}: too much to risk.", risk=chance
        )
    if position.goal.number is not None:
        return _("Stopping now cannot reach the goal.")
    if not position.claims(position.counted):
        if WORM in position.kept:
            return _("This total takes no tile, so stopping is a bust.")
        return _("Without a worm, stopping is a bust.")
    if worms_in(position.at_risk):
        return _("A better tile is worth the risk ({risk}), even with a tile to lose.", risk=chance)
    return _("A better tile is worth the risk ({risk}), with no tile to lose.", risk=chance)


def _keep_reason(position: HeckmeckPosition, best: Move) -> Words | None:
    faces = {words.keep(face): face for face in {*position.thrown} - {*position.kept}}
    if best not in faces:
        return None
    after = {move: position.keeping(f, position.thrown.count(f)) for move, f in faces.items()}
    if faces[best] == WORM:
        return _("No tile can be taken without a worm.")
    if after[best].total == max(other.total for other in after.values()):
        return _("It adds the most to the total.")
    if after[best].left == max(other.left for other in after.values()):
        return _("It uses few dice, and leaves better faces free for later.")
    return _("It strikes the best balance between the total and the dice left.")


def decision_map(position: HeckmeckPosition) -> DecisionMap | None:
    """Every total and number of dice left that the faces kept can make."""
    faces = sorted(set(position.kept))
    if not 0 < len(faces) < len(FACES):
        return None
    level = [position.but(phase=Phase.STOP_OR_ROLL, kept=tuple(faces), thrown=())]
    cells: dict[tuple[int, int], HeckmeckPosition] = {}
    for _count in range(len(faces), DICE):
        found = {(cell.total, cell.left): cell for cell in level}
        cells |= found
        level = [cell.keeping(face, 1) for cell in found.values() for face in faces]
    if position.phase is Phase.STOP_OR_ROLL and position.left:
        cells[position.total, position.left] = position
    return DecisionMap(_("Map: stop or roll again?"), _("total"), _("dice left"), cells)
