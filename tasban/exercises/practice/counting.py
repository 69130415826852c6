"""Questions on frequencies, the sample space and the complement."""

from collections.abc import Callable
from fractions import Fraction
from random import Random

from tasban.dice import FACES, Counted, OrderedThrow, chance
from tasban.exercises.practice.positions import holding, is_dud, some_cannons, some_kept, tray
from tasban.exercises.questions import Question, Wrong
from tasban.games.protocol import Position
from tasban.games.tasban.ship import CANNONS
from tasban.text import Percent, Words, _, formula, half_up


def relative_frequency(rng: Random) -> Question:
    openings = rng.choice([20, 25, 40, 50, 80, 120, 200])
    duds = max(
        1, sum(is_dud(tuple(rng.choices(FACES, k=6)), (1, 2, 3, 4)) for _n in range(openings))
    )
    answer = Counted(duds, openings)
    return Question(
        _(
            "A player with one wrecked cannon rolled {n} openings, and {duds} were duds. What is "
            "the relative frequency of a dud?",
            n=openings,
            duds=duds,
        ),
        answer,
        formula("{p}", p=answer),
        [_("Divide the number of times that it happened by the number of tries.")],
        [
            Wrong(
                Fraction(duds, openings - duds),
                _("Compares part with part"),
                _("Divide by all the openings, the duds among them."),
            )
        ],
        given={"duds": duds, "openings": openings},
    )


def expected_count(rng: Random) -> Question:
    cannons, openings = some_cannons(rng, range(1, 6)), rng.choice(range(200, 2001, 100))
    percent = int(half_up(100 * chance(lambda throw: is_dud(throw, cannons), 6, sort=True)))
    answer = percent * openings // 100
    return Question(
        _(
            "For one ship, {percent} of openings are duds in the long run, to the nearest "
            "percent. About how many duds do you expect in {n} openings?",
            percent=Percent(percent / 100),
            n=openings,
        ),
        answer,
        formula("{p:.2} × {n} = {answer}", p=percent / 100, n=openings, answer=answer),
        [_("How many do you expect in each hundred openings?")],
        [
            Wrong(
                openings - answer,
                _("Gives the complement"),
                _("That is the number that are not duds."),
            )
        ],
        "count",
        given={"percent": percent, "openings": openings},
    )


def two_dice(rng: Random) -> Question:
    a, b = rng.sample(CANNONS, 2)
    events: dict[str, tuple[Words, Callable[[OrderedThrow], object]]] = {
        "one": (_("exactly one {a}", a=a), lambda t: t.count(a) == 1),
        "both": (_("a {a} and a {b}", a=a, b=b), lambda t: a in t and b in t),
        "neither": (_("neither a {a} nor a {b}", a=a, b=b), lambda t: a not in t and b not in t),
        "either": (_("at least one {a} or {b}", a=a, b=b), lambda t: a in t or b in t),
        "no-six": (_("at least one {a} and no 6", a=a), lambda t: a in t and 6 not in t),
    }
    name = rng.choice(list(events))
    words, event = events[name]
    answer = chance(event, 2, sort=True)
    unordered = Fraction(sum(bool(event((x, y))) for x in FACES for y in FACES if x <= y), 21)
    return Question(
        _("Two dice are left to roll. What is the probability of {event}?", event=words),
        answer,
        _("The event fills {ways} of the 36 squares of the grid.", ways=answer.ways),
        [_("Draw the 6 × 6 grid, and mark the squares.")],
        [
            Wrong(
                unordered,
                _("Ignores order"),
                _("A 2 and a 5 can fall in two orders, so they fill two squares."),
            )
        ],
        given={"event": name, "a": a, "b": b},
    )


def sum_of_two(rng: Random) -> Question:
    least = rng.randint(4, 11)
    answer = chance(lambda throw: sum(throw) >= least, 2, sort=True)
    return Question(
        _("You roll two dice. What is the probability that they add up to {n} or more?", n=least),
        answer,
        _("The event fills {ways} of the 36 squares of the grid.", ways=answer.ways),
        [_("Draw the 6 × 6 grid, and mark the squares.")],
        [
            Wrong(
                Fraction(13 - least, 11),
                _("All outcomes are equally likely"),
                _("The eleven sums are not equally likely. The 36 squares are."),
            )
        ],
        given={"least": least},
    )


def _at_least_one(prompt: Words, faces: int, position: Position, left: int) -> Question:
    none = Counted((6 - faces) ** left, 6**left)
    return Question(
        prompt,
        Counted(none.total - none.ways, none.total),
        formula("1 − {none} = {p}", none=none, p=Counted(none.total - none.ways, none.total)),
        [_("First find the probability that no die shows it.")],
        [
            Wrong(
                Fraction(left * faces, 6),
                _("Adds the dice's chances"),
                _("Adding counts some throws more than once. Use the complement."),
            ),
            Wrong(
                none, _("Gives the complement"), _("That is the chance that it does not happen.")
            ),
        ],
        picture=tray(position),
        given={"faces": faces, "dice": left},
    )


def another_alike(rng: Random) -> Question:
    left = rng.randint(2, 4)
    position = holding(rng, rng.randint(2, 6 - left), left)
    prompt = _(
        "You reroll {n} dice. What is the probability of at least one more {face}?",
        n=left,
        face=position.face,
    )
    return _at_least_one(prompt, 1, position, left)


def a_new_face(rng: Random) -> Question:
    position = some_kept(rng, rng.randint(2, 4), worm=True)
    prompt = _(
        "In Heckmeck you have kept these dice. What is the probability that the other {n} show at "
        "least one face that you have not kept?",
        n=position.left,
    )
    return _at_least_one(prompt, 6 - len(set(position.kept)), position, position.left)
