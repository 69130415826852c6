"""Questions on the complement and the addition rule."""

from fractions import Fraction
from math import lcm, perm
from random import Random

from tasban.course.practice import mistakes, rules
from tasban.course.practice.making import multiplied, redrawn_until_distinct, worked
from tasban.course.practice.positions import tray
from tasban.dice import FACES, Counted
from tasban.engine.heckmeck.rules import HeckmeckPosition
from tasban.engine.heckmeck.tiles import DICE
from tasban.lessons.marking.questions import Question, Wrong
from tasban.text import Percent, _

_CIRCLES = _("Draw two circles that overlap, and put a number in each part.")


@redrawn_until_distinct
def neither_result(rng: Random) -> Question:
    win, draw = rng.randint(25, 60), rng.randint(10, 30)
    answer = Counted(100 - win - draw, 100)
    return Question(
        prompt=_(
            "A chess player wins a game with probability {win}, and draws with probability "
            "{draw}. What is the probability that she loses?",
            win=Percent(win / 100),
            draw=Percent(draw / 100),
        ),
        answer=answer,
        solution=_(
            "Losing is the complement of winning or drawing: {p}",
            p=worked(f"1 − ({win}/100 + {draw}/100)", answer),
        ),
        hints=[_("What do the chances of all three results add up to?")],
        wrong=[
            mistakes.complement(1 - answer),
            Wrong(
                Fraction(100 - win, 100),
                _("Takes the opposite for the complement"),
                _("Not winning includes a draw."),
            ),
        ],
        given={"win": win, "draw": draw},
    )


@redrawn_until_distinct
def either_club(rng: Random) -> Question:
    pupils, both = rng.choice([28, 30, 32, 35, 36]), rng.randint(2, 6)
    swim, paint = both + rng.randint(4, 11), both + rng.randint(3, 9)
    answer = Counted(swim + paint - both, pupils)
    return Question(
        prompt=_(
            "Of {n} pupils, {swim} swim and {paint} paint. These numbers include {both} who do "
            "both. One pupil is picked at random. What is the probability that they do at least "
            "one of the two?",
            n=pupils,
            swim=swim,
            paint=paint,
            both=both,
        ),
        answer=answer,
        solution=_(
            "Add the two, and take away the overlap once: {p}",
            p=worked(f"{swim}/{pupils} + {paint}/{pupils} − {both}/{pupils}", answer),
        ),
        hints=[_CIRCLES],
        wrong=[
            mistakes.overlap_twice(Fraction(swim + paint, pupils)),
            mistakes.exactly(Fraction(answer.ways - both, pupils)),
        ],
        given={"pupils": pupils, "swim": swim, "paint": paint, "both": both},
    )


@redrawn_until_distinct
def neither_multiple(rng: Random) -> Question:
    a, b = rng.choice([(2, 3), (2, 5), (3, 4), (3, 5), (4, 6), (2, 7)])
    cards = rng.randint(20, 40)
    first, second, both = cards // a, cards // b, cards // lcm(a, b)
    either = first + second - both
    answer = Counted(cards - either, cards)
    return Question(
        prompt=_(
            "You take one of the cards numbered 1 to {n} at random. What is the probability that "
            "its number is a multiple of neither {a} nor {b}?",
            n=cards,
            a=a,
            b=b,
        ),
        answer=answer,
        solution=_(
            "Multiples of {a}, plus those of {b}, less those of both: {either}. The complement: "
            "{p}",
            a=a,
            b=b,
            either=worked(f"{first} + {second} − {both}", either),
            p=worked(f"1 − {either}/{cards}", answer),
        ),
        hints=[_("First count the cards that are a multiple of one or both."), _CIRCLES],
        wrong=[
            mistakes.overlap_twice(Fraction(cards - first - second, cards)),
            mistakes.complement(1 - answer),
        ],
        given={"cards": cards, "a": a, "b": b},
    )


@redrawn_until_distinct
def a_face_not_kept(rng: Random) -> Question:
    left = rng.randint(2, 4)
    faces = rng.sample(FACES, rng.randint(2, min(5, DICE - left)))
    kept = sorted(faces + rng.choices(faces, k=DICE - left - len(faces)))
    position = HeckmeckPosition(kept=tuple(kept[1:])).keeping(kept[0], 1)
    old = len(faces)
    answer = Counted(6**left - old**left, 6**left)
    return Question(
        prompt=_(
            "In Heckmeck you have kept these dice. What is the probability that the other {n} "
            "show at least one face that you have not kept?",
            n=left,
        ),
        answer=answer,
        solution=_(
            "You have kept {n} different faces. Take away the chance that every die shows one of "
            "them: {p}",
            n=old,
            p=worked("1 − " + multiplied([f"{old}/6"] * left), answer),
        ),
        hints=[_("First count the throws in which every die shows a face that you have kept.")],
        wrong=[
            mistakes.adds_chances(Fraction(left * (6 - old), 6)),
            mistakes.complement(1 - answer),
        ],
        picture=tray(position),
        given={"kept": kept},
        rules=[rules.HECKMECK_DICE],
    )


@redrawn_until_distinct
def find_the_overlap(rng: Random) -> Question:
    guests, both, neither = rng.choice([30, 40, 50]), rng.randint(3, 12), rng.randint(2, 8)
    tea = both + rng.randint(3, guests - both - neither - 3)
    cake = guests - neither - tea + both
    return Question(
        prompt=_(
            "Of {n} guests, {tea} have tea, {cake} have cake, and {neither} have neither. What is "
            "the probability that a guest picked at random has both?",
            n=guests,
            tea=tea,
            cake=cake,
            neither=neither,
        ),
        answer=Counted(both, guests),
        solution=_(
            "At least one of the two: {either}. So those counted twice are {both}, out of {n}.",
            either=worked(f"{guests} − {neither}", guests - neither),
            both=worked(f"{tea} + {cake} − {guests - neither}", both),
            n=guests,
        ),
        hints=[_("How many have at least one of the two?"), _CIRCLES],
        wrong=[
            Wrong(
                Fraction(guests - neither, guests),
                _("Takes “or” for “and”"),
                _("That is the chance of at least one of the two."),
            )
        ],
        given={"guests": guests, "tea": tea, "cake": cake, "neither": neither},
    )


@redrawn_until_distinct
def same_carriage(rng: Random) -> Question:
    people = rng.randint(3, 4)
    carriages = rng.randint(people + 1, 12 if people == 3 else 10)
    ways, apart = carriages**people, perm(carriages, people)
    answer = Counted(ways - apart, ways)
    return Question(
        prompt=_(
            "A train has {carriages} carriages. Each of {people} passengers picks one at random. "
            "What is the probability that at least two pick the same?",
            carriages=carriages,
            people=people,
        ),
        answer=answer,
        solution=_(
            "All ways: {ways}. All apart: {apart}. The complement: {p}",
            ways=worked(multiplied([carriages] * people), ways),
            apart=worked(multiplied(range(carriages, carriages - people, -1)), apart),
            p=worked(f"1 − {apart}/{ways}", answer),
        ),
        hints=[_("Count the ways in which they all pick different carriages.")],
        wrong=[mistakes.complement(1 - answer)],
        given={"people": people, "carriages": carriages},
    )


KINDS = (
    neither_result,
    either_club,
    neither_multiple,
    a_face_not_kept,
    find_the_overlap,
    same_carriage,
)
