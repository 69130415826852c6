"""Questions on independence and conditional probability."""

from fractions import Fraction
from random import Random

from tasban.dice import Counted, chance
from tasban.exercises.practice.positions import holding, is_dud, some_cannons, tray
from tasban.exercises.questions import Question, Wrong
from tasban.games.tasban.ship import CANNONS
from tasban.text import Listing, _, formula, n_


def after_a_run(rng: Random) -> Question:
    left, run = rng.randint(1, 3), rng.randint(2, 6)
    position = holding(rng, 3, left)
    answer = chance(lambda throw: position.face not in throw, left, sort=True)
    return Question(
        n_(
            "Your last {run} rerolls all missed. Now you roll {n} die for another {face}. What is "
            "the probability of no {face}?",
            "Your last {run} rerolls all missed. Now you roll {n} dice for another {face}. What "
            "is the probability of no {face}?",
            left,
            run=run,
            face=position.face,
        ),
        answer,
        _(
            "Earlier rolls change nothing: {ways} of the {total} throws miss.",
            ways=answer.ways,
            total=answer.total,
        ),
        [_("Do the dice know what happened before?")],
        [
            Wrong(
                answer ** (run + 1),
                _("Gambler's fallacy"),
                _("That is the whole run, seen before it starts. Only one roll is still to come."),
            )
        ],
        picture=tray(position),
        given={"dice": left},
    )


def a_run_to_come(rng: Random) -> Question:
    face, misses = rng.choice(CANNONS), rng.randint(1, 4)
    answer = Counted(5**misses, 6 ** (misses + 1))
    return Question(
        _(
            "You roll one die again and again. What is the probability that the first {face} "
            "comes on roll number {n}?",
            face=face,
            n=misses + 1,
        ),
        answer,
        formula("5/6 × " * misses + "1/6 = {p}", p=answer),
        [_("What must all the earlier rolls be?")],
        [
            Wrong(
                Fraction(1, 6),
                _("Forgets the earlier rolls"),
                _("The earlier rolls must all fail, too."),
            )
        ],
        given={"roll": misses + 1},
    )


def from_a_table(rng: Random) -> Question:
    cannons, sixes, of_duds = some_cannons(rng, range(2, 6)), rng.randint(1, 3), rng.random() < 0.5
    duds = chance(lambda t: t.count(6) >= sixes, 6, given=lambda t: is_dud(t, cannons), sort=True)
    rich = chance(lambda t: is_dud(t, cannons), 6, given=lambda t: t.count(6) >= sixes, sort=True)
    answer, reverse = (duds, rich) if of_duds else (rich, duds)
    ask = (
        _("An opening is a dud. What is the probability that it has that many sixes?")
        if of_duds
        else _("An opening has that many sixes. What is the probability that it is a dud?")
    )
    return Question(
        _(
            "Your intact cannons are {cannons}. Of all openings, {duds} are duds, {rich} have at "
            "least {sixes} of the dice showing six, and {both} are both. {ask}",
            cannons=Listing(cannons),
            duds=duds.total,
            rich=rich.total,
            sixes=sixes,
            both=duds.ways,
            ask=ask,
        ),
        answer,
        formula("{p}", p=answer),
        [_("What you are told is the new whole: divide by its size.")],
        [
            Wrong(
                reverse,
                _("Swaps the condition"),
                _("That is the other way round. Divide by what you are told."),
            ),
            Wrong(
                Fraction(duds.ways, 6**6),
                _("Ignores the condition"),
                _("Count only among the cases that fit what you are told."),
            ),
        ],
        given={"cannons": cannons, "sixes": sixes, "of_duds": of_duds},
    )


def given_a_hit(rng: Random) -> Question:
    position = holding(rng, 2, rng.randint(2, 3))
    face, left = position.face, position.left
    answer = chance(lambda t: t.count(face) >= 2, left, given=lambda t: face in t, sort=True)
    return Question(
        _(
            "You reroll {n} dice, and a friend sees at least one {face} among them. What is the "
            "probability that there are two or more?",
            n=left,
            face=face,
        ),
        answer,
        _(
            "{total} throws have at least one, and {ways} of those have two or more.",
            total=answer.total,
            ways=answer.ways,
        ),
        [_("What you are told is the new whole: divide by its size.")],
        [
            Wrong(
                Fraction(answer.ways, 6**left),
                _("Ignores the condition"),
                _("Count only among the cases that fit what you are told."),
            )
        ],
        given={"dice": left},
    )
