"""Questions on conditional probability."""

from fractions import Fraction
from itertools import product
from random import Random

from tasban.course.practice import mistakes, rules
from tasban.course.practice.making import (
    HINT_NEW_WHOLE,
    added,
    from_face,
    multiplied,
    redrawn_until_distinct,
    some_chance,
    table,
    throws_with_sum,
    worked,
)
from tasban.dice import FACES, Counted
from tasban.lessons.marking.questions import Question, Wrong
from tasban.text import Percent, Ratio, _


@redrawn_until_distinct
def late_or_not(rng: Random) -> Question:
    both = rng.randint(3, 9)
    bus_only = rng.randint(8, 20)
    late_only = rng.randint(2, 7)
    neither = rng.randint(10, 20)
    of_bus = rng.random() < 0.5  # Whether the condition is the bus, and not being late.
    rest, other = (bus_only, late_only) if of_bus else (late_only, bus_only)
    answer = Counted(both, both + rest)
    return Question(
        prompt=_(
            "The table counts one morning's pupils. One of those who came by bus is picked at "
            "random. What is the probability that this pupil was late?"
        )
        if of_bus
        else _(
            "The table counts one morning's pupils. One of those who were late is picked at "
            "random. What is the probability that this pupil came by bus?"
        ),
        answer=answer,
        solution=_(
            "The condition leaves {whole} pupils. Of those, {both} came by bus and were late.",
            whole=worked(added([both, rest]), answer.total),
            both=both,
        ),
        hints=[HINT_NEW_WHOLE],
        wrong=[
            mistakes.swaps(Fraction(both, both + other)),
            mistakes.no_condition(Fraction(both, both + rest + other + neither)),
        ],
        picture=table(
            ["", _("Late"), _("On time")],
            [_("By bus"), both, bus_only],
            [_("On foot"), late_only, neither],
        ),
        given={"cells": (both, bus_only, late_only, neither), "of_bus": of_bus},
    )


@redrawn_until_distinct
def dud_given_sixes(rng: Random) -> Question:
    both = rng.randint(5, 10)
    duds, with_sixes = both + rng.randint(1, 4), rng.randint(22, 32)
    answer = Counted(both, with_sixes)
    return Question(
        prompt=_(
            "In a player's record, {duds} of the openings are duds, {rich} have two or more "
            "sixes, and {both} are both. One of the openings with two or more sixes is picked at "
            "random. What is the probability that it is a dud?",
            duds=Percent(duds / 100),
            rich=Percent(with_sixes / 100),
            both=Percent(both / 100),
        ),
        answer=answer,
        solution=_(
            "Divide the chance of both by the chance of the condition: {p}",
            p=worked(f"{both}/100 ÷ {with_sixes}/100", answer),
        ),
        hints=[_("Imagine exactly 100 openings."), HINT_NEW_WHOLE],
        wrong=[
            mistakes.swaps(Fraction(both, duds)),
            mistakes.no_condition(Fraction(both, 100)),
            mistakes.no_condition(Fraction(duds, 100)),
        ],
        given={"rich": with_sixes, "both": both},
        rules=[rules.DUD],
    )


@redrawn_until_distinct
def borrowed_novel(rng: Random) -> Question:
    novels, on_loan = some_chance(rng, (3, 4, 5)), some_chance(rng, (4, 5, 6, 8, 10))
    return Question(
        prompt=_(
            "In a library, {novels} of the books are novels. Of the novels, {out} are on loan. "
            "What is the probability that a book picked at random from its list is a novel on "
            "loan?",
            novels=Ratio.of(novels),
            out=Ratio.of(on_loan),
        ),
        answer=novels * on_loan,
        solution=_(
            "The chance of a novel, times the chance of a loan given a novel: {p}",
            p=worked(f"{novels} × {on_loan}", novels * on_loan),
        ),
        hints=[_("The second fraction is a share of the novels only.")],
        wrong=[
            Wrong(
                on_loan,
                _("Takes “given” for “and”"),
                _("That is the share among the novels. The book may not be a novel at all."),
            ),
            mistakes.adds_on_a_path(novels + on_loan),
        ],
        given={"novels": novels, "out": on_loan},
    )


@redrawn_until_distinct
def face_given_a_sum(rng: Random) -> Question:
    face, high = rng.choice(FACES), rng.random() < 0.5
    bound = rng.randint(7, 10) if high else rng.randint(4, 7)
    sums = range(bound, 13) if high else range(2, bound + 1)
    ways = [throws_with_sum(total) for total in sums]
    fitting = sum(face in throw and sum(throw) in sums for throw in product(FACES, repeat=2))
    condition = _("{n} or more", n=bound) if high else _("{n} or less", n=bound)
    return Question(
        prompt=_(
            "You roll two dice, and learn only that their sum is {told}. What is the probability "
            "that at least one of them shows {face}?",
            told=condition,
            face=face,
        ),
        answer=Counted(fitting, sum(ways)),
        solution=_(
            "Squares with a sum of {told}: {whole}. Of these, a {face} shows in {ways}.",
            told=condition,
            whole=worked(added(ways), sum(ways)),
            face=face,
            ways=fitting,
        ),
        hints=[_("Draw the 6 × 6 grid, and cross out what cannot have happened."), HINT_NEW_WHOLE],
        wrong=[
            mistakes.no_condition(Fraction(fitting, 36)),
            mistakes.swaps(Fraction(fitting, 11)),
            mistakes.no_condition(Fraction(11, 36)),
        ],
        given={"sums": sums, "face": face},
    )


@redrawn_until_distinct
def all_given_one(rng: Random) -> Question:
    dice, faces = rng.randint(2, 4), rng.randint(1, 5)
    least = 7 - faces
    answer = Counted(faces**dice, 6**dice - (6 - faces) ** dice)
    return Question(
        prompt=_(
            "You roll {n} dice behind a screen, and ask a friend whether any die shows {faces}. "
            "The friend looks at all the dice and says yes. What is the probability that every "
            "die does?",
            n=dice,
            faces=from_face(least),
        ),
        answer=answer,
        solution=_(
            "Throws that get a yes: {whole}. Throws in which every die fits: {ways}",
            whole=worked(f"{6**dice} − " + multiplied([6 - faces] * dice), answer.total),
            ways=worked(multiplied([faces] * dice), answer.ways),
        ),
        hints=[_("In how many throws would the friend say no?"), HINT_NEW_WHOLE],
        wrong=[
            Wrong(
                Fraction(faces, 6) ** (dice - 1),
                _("Reads at least one as a certain one"),
                _("You are not told which die it is. Count all the throws that get a yes."),
            ),
            mistakes.no_condition(Fraction(faces, 6) ** dice),
        ],
        given={"dice": dice, "least": least},
    )


@redrawn_until_distinct
def flagged_message(rng: Random) -> Question:
    junk = rng.choice([20, 40, 60])
    caught = rng.randrange(70, 96, 5)
    false_alarms = rng.choice([5, 10, 15, 20])
    rightly, wrongly = junk * caught // 100, (200 - junk) * false_alarms // 100
    return Question(
        prompt=_(
            "Of 200 messages, {junk} are adverts. A filter flags {caught} of the adverts, and "
            "also {slips} of the other messages. A message is flagged. What is the probability "
            "that it is an advert?",
            junk=junk,
            caught=Percent(caught / 100),
            slips=Percent(false_alarms / 100),
        ),
        answer=Counted(rightly, rightly + wrongly),
        solution=_(
            "Flagged adverts: {rightly}. Other flagged messages: {wrongly}. All flagged: {whole}",
            rightly=worked(f"{caught}/100 × {junk}", rightly),
            wrongly=worked(f"{false_alarms}/100 × {200 - junk}", wrongly),
            whole=worked(added([rightly, wrongly]), rightly + wrongly),
        ),
        hints=[_("Make a two-way table of the 200 messages."), HINT_NEW_WHOLE],
        wrong=[
            mistakes.swaps(Fraction(caught, 100)),
            mistakes.no_condition(Fraction(rightly, 200)),
        ],
        given={"junk": junk, "caught": caught, "slips": false_alarms},
    )


KINDS = (
    late_or_not,
    dud_given_sixes,
    borrowed_novel,
    face_given_a_sum,
    all_given_one,
    flagged_message,
)
