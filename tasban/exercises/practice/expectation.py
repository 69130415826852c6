"""Questions on trees and expected values."""

from fractions import Fraction
from random import Random

from tasban.advice import advise
from tasban.dice import Counted, chance
from tasban.exercises.practice.positions import holding, some_kept, tray
from tasban.exercises.questions import Question, Wrong
from tasban.games.heckmeck.pieces import TILES
from tasban.games.protocol import ROLL, Goal, Position
from tasban.text import Words, _, formula


def _worked(position: Position) -> tuple[Fraction, Words]:
    """The worth of rolling, and the sum over the branches that gives it."""
    (option,) = (o for o in advise(position).options if o.move == ROLL)
    rolling, ways = position.play(ROLL), dict[int | Fraction, int]()
    for throw, count in rolling.throws:
        after, ending = rolling.step(throw)
        worth = ending.score if ending else advise(after).options[0].fraction or 0
        ways[worth] = ways.get(worth, 0) + count
    total = 6**rolling.dice_to_throw
    terms = [
        f"{n}/{total} × " + (f"({worth})" if worth < 0 else f"{worth}")
        for worth, n in ways.items()
        if worth
    ]
    answer = Fraction(option.fraction or 0)
    return answer, formula((" + ".join(terms) or "0").replace("-", "−") + " = {p}", p=answer)


def reach_a_group(rng: Random) -> Question:
    alike, left = rng.choice([(2, 2), (2, 3), (3, 2), (3, 3), (4, 2), (2, 4)])
    position = holding(rng, alike, left).but(goal=Goal("alike", alike + 2))
    answer, working = _worked(position)
    at_once = chance(lambda throw: throw.count(position.face) >= 2, left, sort=True)
    return Question(
        _(
            "You reroll until you hold {wanted} alike or miss. Sixes are set aside. What is the "
            "probability that you get there?",
            wanted=alike + 2,
        ),
        answer,
        working,
        [_("Draw a tree. After exactly one more, how many dice can be left?")],
        [
            Wrong(
                at_once,
                _("Counts one path only"),
                _("You can also get there in two rolls, one die at a time."),
            )
        ],
        picture=tray(position),
        given={"dice": left},
    )


def hit_through_a_defence(rng: Random) -> Question:
    position, sails = holding(rng, 3, rng.randint(1, 3)), rng.randint(1, 4)
    grows, fails = (
        chance(lambda t: position.face in t, position.left, sort=True),
        Counted(6 - sails, 6),
    )
    return Question(
        _(
            "You reroll once, and fire if another {face} comes. The rival then rolls one die, and "
            "cancels the hit with {sails} or less. What is the probability that the hit lands?",
            face=position.face,
            sails=sails,
        ),
        grows * fails,
        formula("{a} × {b} = {p}", a=grows, b=fails, p=grows * fails),
        [_("Two things must both happen. Multiply along the path.")],
        [
            Wrong(
                grows + fails,
                _("Adds along a path"),
                _("A chain is less likely than any of its links. Multiply."),
            )
        ],
        picture=tray(position),
        given={"dice": position.left, "sails": sails},
    )


def worth_of_rolling(rng: Random) -> Question:
    while (position := some_kept(rng, 1, worm=True)).total < TILES[0] - 2:
        pass
    top = rng.choice([(), (21,), (22,), (25,)])
    position = position.but(stacks=(top, ()), grill=tuple(t for t in TILES if t not in top))
    answer, working = _worked(position)
    stack = _("Your only tile is {tile}.", tile=top[0]) if top else _("You have no tile to lose.")
    return Question(
        _(
            "In Heckmeck you have kept these dice, and one is left. {stack} All other tiles are "
            "on the grill. What is the expected change in your worms if you roll?",
            stack=stack,
        ),
        answer,
        working,
        [
            _(
                "Tiles from 21, 25, 29 and 33 up carry 1, 2, 3 and 4 worms. What does each "
                "face bring?"
            )
        ],
        kind="number",
        picture=tray(position),
        given={"kept": position.kept, "top": top},
    )


def expected_faces(rng: Random) -> Question:
    dice = rng.randint(3, 8)
    answer = Fraction(dice, 6)
    return Question(
        _("You roll {n} Heckmeck dice. What is the expected number of worms?", n=dice),
        answer,
        formula("{n} × 1/6 = {p}", n=dice, p=answer),
        [_("Expected values add up. How many worms does one die give on average?")],
        [
            Wrong(
                1 - Fraction(5, 6) ** dice,
                _("Gives a chance for a mean"),
                _("That is the chance of at least one worm, not the average number."),
            )
        ],
        "number",
        given={"dice": dice},
    )
