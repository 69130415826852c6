"""The dice and positions that practice questions are about."""

from random import Random

from tasban.dice import FACES
from tasban.engine.heckmeck.rules import HeckmeckPosition
from tasban.engine.heckmeck.tiles import DICE, WORM
from tasban.engine.position import Position
from tasban.engine.tasban.rules import Phase, TasbanPosition
from tasban.engine.tasban.ship import CANNONS
from tasban.ui.games.display import Dice, display_of
from tasban.ui.markup import Child


def some_cannons(rng: Random, counts: range = range(1, 5)) -> tuple[int, ...]:
    """Pick a ship's intact cannons at random. `counts` holds how many there may be."""
    return tuple(sorted(rng.sample(CANNONS, rng.choice(counts))))


def holding(rng: Random, alike: int, left: int) -> TasbanPosition:
    """Draw a position with `alike` dice of some face held, and `left` dice still to roll."""
    return TasbanPosition(
        phase=Phase.FIRE_OR_ROLL, face=rng.choice(CANNONS), alike=alike, left=left
    )


def some_kept(rng: Random, left: int, *, worm: bool = False) -> HeckmeckPosition:
    """Draw a position with `left` dice still to roll, and a worm kept only if `worm` is set."""
    faces = rng.sample(FACES[:-1], rng.randint(1, 3)) + ([WORM] if worm else [])
    kept = faces + rng.choices(faces, k=DICE - left - len(faces))
    return HeckmeckPosition(kept=tuple(sorted(kept[1:]))).keeping(kept[0], 1)


def tray(position: Position) -> Child:
    """Draw a position's dice, as a question's picture."""
    piles: list[Dice] = display_of(position.game).dice(position)
    return display_of(position.game).tray(piles)
