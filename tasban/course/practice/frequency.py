"""Questions on relative frequency."""

from fractions import Fraction
from random import Random

from tasban.course.practice import mistakes, rules
from tasban.course.practice.making import added, redrawn_until_distinct, worked
from tasban.dice import Counted
from tasban.lessons.marking.questions import Question, Wrong
from tasban.text import Ratio, _

_DIVIDE = _("Divide the number of times that it happened by the number of tries.")


@redrawn_until_distinct
def share_of_duds(rng: Random) -> Question:
    openings = rng.choice([20, 25, 40, 50])
    duds = rng.randint(2, openings // 3)
    answer = Counted(duds, openings)
    return Question(
        prompt=_(
            "A player rolled {n} openings, and {duds} were duds. What is the relative frequency "
            "of a dud?",
            n=openings,
            duds=duds,
        ),
        answer=answer,
        solution=_(
            "Divide the duds by all the openings: {share}",
            share=worked(f"{duds} ÷ {openings}", answer),
        ),
        hints=[_DIVIDE],
        wrong=[
            mistakes.part_with_part(Fraction(duds, openings - duds)),
            mistakes.complement(1 - answer),
        ],
        given={"duds": duds, "openings": openings},
        rules=[rules.DUD],
    )


@redrawn_until_distinct
def passing_cars(rng: Random) -> Question:
    cars, white, black = rng.choice([25, 30, 40, 50]), rng.randint(7, 14), rng.randint(2, 9)
    other = cars - white - black
    answer = Counted(white + other, cars)
    return Question(
        prompt=_(
            "Outside the school you count {white} white cars, {black} black ones and {other} of "
            "other colours. What is the relative frequency of a car that is not black?",
            white=white,
            black=black,
            other=other,
        ),
        answer=answer,
        solution=_(
            "All the cars: {cars}. Not black: {wanted}. The share is {p}.",
            cars=worked(added([white, black, other]), cars),
            wanted=worked(added([white, other]), answer.ways),
            p=Ratio(answer.ways, cars),
        ),
        hints=[_("How many cars did you count in all?"), _DIVIDE],
        wrong=[
            mistakes.complement(1 - answer),
            mistakes.part_with_part(Fraction(answer.ways, black)),
        ],
        given={"white": white, "black": black, "other": other},
    )


@redrawn_until_distinct
def sprouting_seeds(rng: Random) -> Question:
    tried, times = rng.choice([20, 25, 40, 50]), rng.choice([4, 6, 8, 10, 20])
    sprouted, sown = rng.randint(tried // 2 + 1, tried - 2), tried * times
    answer = sprouted * times
    return Question(
        prompt=_(
            "A gardener tries {tried} seeds from a sack, and {sprouted} sprout. About how many of "
            "{sown} seeds from that sack will sprout?",
            tried=tried,
            sprouted=sprouted,
            sown=sown,
        ),
        answer=answer,
        solution=_(
            "Expect the same share as in the trial: {count}",
            count=worked(f"{sprouted}/{tried} × {sown}", answer),
        ),
        hints=[_("What share of the seeds sprouted in the trial?")],
        wrong=[
            mistakes.the_others(sown - answer),
            Wrong(
                sown - tried + sprouted,
                _("Confuses count with share"),
                _("It is the share that fails that stays the same, and not the number."),
            ),
        ],
        kind="count",
        given={"tried": tried, "sprouted": sprouted, "sown": sown},
    )


@redrawn_until_distinct
def pooled_shots(rng: Random) -> Question:
    few, many = rng.choice([(5, 20), (10, 30), (10, 40), (5, 45), (20, 60)])
    first, second = rng.randint(few // 2, few - 1), rng.randint(many // 5, many // 2)
    answer = Counted(first + second, few + many)
    return Question(
        prompt=_(
            "At basketball, Mina scores with {first} of {few} shots on one day, and with {second} "
            "of {many} on the next. What is the relative frequency of scoring over both days?",
            first=first,
            few=few,
            second=second,
            many=many,
        ),
        answer=answer,
        solution=_(
            "She scores {scored} times in {shots} shots. The share is {p}.",
            scored=worked(added([first, second]), answer.ways),
            shots=worked(added([few, many]), answer.total),
            p=Ratio(answer.ways, answer.total),
        ),
        hints=[_("Put the two days together before you divide.")],
        wrong=[mistakes.averages((Fraction(first, few) + Fraction(second, many)) / 2)],
        given={"days": [(first, few), (second, many)]},
    )


@redrawn_until_distinct
def best_estimate(rng: Random) -> Question:
    early, many, later = rng.randint(2, 4), rng.choice([200, 300]), rng.choice([600, 1200])
    duds = rng.randint(many * 7 // 100, many * 14 // 100)
    answer = duds * later // many
    return Question(
        prompt=_(
            "A class had {early} duds in its first 10 openings. After {many} openings it had "
            "{duds} duds in all. What is the best estimate of the number of duds in {later} new "
            "openings?",
            early=early,
            many=many,
            duds=duds,
            later=later,
        ),
        answer=answer,
        solution=_(
            "The long run is the better guide, and it includes the first ten: {count}",
            count=worked(f"{duds}/{many} × {later}", answer),
        ),
        hints=[_("Which of the two relative frequencies would you trust more?")],
        wrong=[
            Wrong(
                early * later // 10,
                _("Small samples look like the whole"),
                _("Ten openings are too few to go by. Use them all."),
            )
        ],
        kind="count",
        given={"duds": duds, "openings": many, "later": later},
        rules=[rules.DUD],
    )


@redrawn_until_distinct
def fish_in_a_pond(rng: Random) -> Question:
    marked, again, times = rng.randrange(15, 61, 5), rng.randint(3, 8), rng.randint(4, 9)
    caught, answer = again * times, marked * times
    return Question(
        prompt=_(
            "A keeper marks {marked} fish and puts them back in their pond. Later she catches "
            "{caught} fish, and {again} of them are marked. Estimate how many fish the pond "
            "holds.",
            marked=marked,
            caught=caught,
            again=again,
        ),
        answer=answer,
        solution=_(
            "The marked share of the catch is {share}. Take the same for the pond: {count}",
            share=worked(f"{again}/{caught}", Fraction(1, times)),
            count=worked(f"{marked} × {times}", answer),
        ),
        hints=[
            _("What share of the catch is marked?"),
            _("About the same share of the whole pond is marked."),
        ],
        wrong=[
            Wrong(
                marked + caught - again,
                _("Takes the sample for the whole"),
                _("Those are only the fish that she has seen."),
            )
        ],
        kind="count",
        given={"marked": marked, "caught": caught, "again": again},
    )


KINDS = (share_of_duds, passing_cars, sprouting_seeds, pooled_shots, best_estimate, fish_in_a_pond)
