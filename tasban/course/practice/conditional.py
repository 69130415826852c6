"""Questions on conditional probability."""

from fractions import Fraction
from itertools import product
from random import Random

from tasban.course.practice import mistakes, rules
from tasban.course.practice.making import (
    added,
    from_face,
    multiplied,
    redrawn_until_distinct,
    some_chance,
    table,
    worked,
)
from tasban.dice import FACES, Counted
from tasban.lessons.marking.questions import Question, Wrong
from tasban.text import Percent, Ratio, _

_NEW_WHOLE = _("What you are told is the new whole: divide by its size.")


@redrawn_until_distinct
def late_or_not(rng: Random) -> Question:
    both = rng.randint(3, 9)
    bus_only = rng.randint(8, 20)
    late_only = rng.randint(2, 7)
    neither = rng.randint(10, 20)
    of_bus = rng.random() < 0.5
    rest, other = (bus_only, late_only) if of_bus else (late_only, bus_only)
    answer = Counted(both, both + rest)
    return Question(
        _(
            "The table counts one morning's pupils. One of those who came by bus is picked at "
            "random. What is the probability that this pupil was late?"
        )
        if of_bus
        else _(
            "The table counts one morning's pupils. One of those who were late is picked at "
            "random. What is the probability that this pupil came by bus?"
        ),
        answer,
        _(
            "The condition leaves {whole} pupils. Of those, {both} came by bus and were late.",
            whole=worked(added([both, rest]), answer.total),
            both=both,
        ),
        [_NEW_WHOLE],
        [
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
    duds, rich = both + rng.randint(1, 4), rng.randint(22, 32)
    answer = Counted(both, rich)
    return Question(
        _(
            "In a player's record, {duds} of the openings are duds, {rich} have two or more "
            "sixes, and {both} are both. One of the openings with two or more sixes is picked at "
            "random. What is the probability that it is a dud?",
            duds=Percent(duds / 100),
            rich=Percent(rich / 100),
            both=Percent(both / 100),
        ),
        answer,
        _(
            "Divide the chance of both by the chance of the condition: {p}",
            p=worked(f"{both}/100 ÷ {rich}/100", answer),
        ),
        [_("Imagine exactly 100 openings."), _NEW_WHOLE],
        [
            mistakes.swaps(Fraction(both, duds)),
            mistakes.no_condition(Fraction(both, 100)),
            mistakes.no_condition(Fraction(duds, 100)),
        ],
        given={"rich": rich, "both": both},
        rules=[rules.DUD],
    )


@redrawn_until_distinct
def borrowed_novel(rng: Random) -> Question:
    novels, out = some_chance(rng, (3, 4, 5)), some_chance(rng, (4, 5, 6, 8, 10))
    return Question(
        _(
            "In a library, {novels} of the books are novels. Of the novels, {out} are on loan. "
            "What is the probability that a book picked at random from its list is a novel on "
            "loan?",
            novels=Ratio.of(novels),
            out=Ratio.of(out),
        ),
        novels * out,
        _(
            "The chance of a novel, times the chance of a loan given a novel: {p}",
            p=worked(f"{novels} × {out}", novels * out),
        ),
        [_("The second fraction is a share of the novels only.")],
        [
            Wrong(
                out,
                _("Takes “given” for “and”"),
                _("That is the share among the novels. The book may not be a novel at all."),
            ),
            mistakes.adds_on_a_path(novels + out),
        ],
        given={"novels": novels, "out": out},
    )


@redrawn_until_distinct
def face_given_a_sum(rng: Random) -> Question:
    face, high = rng.choice(FACES), rng.random() < 0.5
    bound = rng.randint(7, 10) if high else rng.randint(4, 7)
    sums = range(bound, 13) if high else range(2, bound + 1)
    ways = [6 - abs(total - 7) for total in sums]
    fitting = sum(face in throw and sum(throw) in sums for throw in product(FACES, repeat=2))
    condition = _("{n} or more", n=bound) if high else _("{n} or less", n=bound)
    return Question(
        _(
            "You roll two dice, and learn only that their sum is {told}. What is the probability "
            "that at least one of them shows {face}?",
            told=condition,
            face=face,
        ),
        Counted(fitting, sum(ways)),
        _(
            "Squares with a sum of {told}: {whole}. Of these, a {face} shows in {ways}.",
            told=condition,
            whole=worked(added(ways), sum(ways)),
            face=face,
            ways=fitting,
        ),
        [_("Draw the 6 × 6 grid, and cross out what cannot have happened."), _NEW_WHOLE],
        [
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
        _(
            "You roll {n} dice behind a screen, and ask a friend whether any die shows {faces}. "
            "The friend looks at all the dice and says yes. What is the probability that every "
            "die does?",
            n=dice,
            faces=from_face(least),
        ),
        answer,
        _(
            "Throws that get a yes: {whole}. Throws in which every die fits: {ways}",
            whole=worked(f"{6**dice} − " + multiplied([6 - faces] * dice), answer.total),
            ways=worked(multiplied([faces] * dice), answer.ways),
        ),
        [_("In how many throws would the friend say no?"), _NEW_WHOLE],
        [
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
    slips = rng.choice([5, 10, 15, 20])
    rightly, wrongly = junk * caught // 100, (200 - junk) * slips // 100
    return Question(
        _(
            "Of 200 messages, {junk} are adverts. A filter flags {caught} of the adverts, and "
            "also {slips} of the other messages. A message is flagged. What is the probability "
            "that it is an advert?",
            junk=junk,
            caught=Percent(caught / 100),
            slips=Percent(slips / 100),
        ),
        Counted(rightly, rightly + wrongly),
        _(
            "Flagged adverts: {rightly}. Other flagged messages: {wrongly}. All flagged: {whole}",
            rightly=worked(f"{caught}/100 × {junk}", rightly),
            wrongly=worked(f"{slips}/100 × {200 - junk}", wrongly),
            whole=worked(added([rightly, wrongly]), rightly + wrongly),
        ),
        [_("Make a two-way table of the 200 messages."), _NEW_WHOLE],
        [mistakes.swaps(Fraction(caught, 100)), mistakes.no_condition(Fraction(rightly, 200))],
        given={"junk": junk, "caught": caught, "slips": slips},
    )


KINDS = (
    late_or_not,
    dud_given_sixes,
    borrowed_novel,
    face_given_a_sum,
    all_given_one,
    flagged_message,
)
