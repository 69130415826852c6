"""The questions of the first release, which format 1 of stored work names only by their seed.

Their names, draws and answers, and the order of their wrong answers, must never change. Nobody is
asked them any more, so they hold only what an entry keeps.
"""

from collections.abc import Callable
from fractions import Fraction
from random import Random

from tasban.course.practice import MAKERS
from tasban.course.practice.positions import holding, some_cannons, some_kept
from tasban.dice import FACES, OrderedThrow, chance
from tasban.engine.advice import advise
from tasban.engine.heckmeck.tiles import TILES
from tasban.engine.position import ROLL, Goal, Position
from tasban.engine.tasban.ship import CANNONS
from tasban.lessons.duds import is_dud
from tasban.lessons.marking.questions import Maker, Question, Wrong
from tasban.text import Listing, Percent, Ratio, Words, _, half_up, n_


def _asked(prompt: Words, answer: int | Fraction, *wrong: tuple[int | Fraction, Words]) -> Question:
    """Return a question with only what an entry keeps. Each of `wrong` is (answer, idea)."""
    return Question(prompt, answer, wrong=[Wrong(value, idea, "") for value, idea in wrong])


def relative_frequency(rng: Random) -> Question:
    openings = rng.choice([20, 25, 40, 50, 80, 120, 200])
    duds = max(
        1, sum(is_dud(tuple(rng.choices(FACES, k=6)), (1, 2, 3, 4)) for _n in range(openings))
    )
    prompt = _(
        "A player with one wrecked cannon rolled {n} openings, and {duds} were duds. What is the "
        "relative frequency of a dud?",
        n=openings,
        duds=duds,
    )
    return _asked(
        prompt,
        Fraction(duds, openings),
        (Fraction(duds, openings - duds), _("Compares part with part")),
    )


def expected_count(rng: Random) -> Question:
    cannons, openings = some_cannons(rng, range(1, 6)), rng.choice(range(200, 2001, 100))
    percent = int(half_up(100 * chance(lambda throw: is_dud(throw, cannons), 6, sort=True)))
    answer = percent * openings // 100
    prompt = _(
        "For one ship, {percent} of openings are duds in the long run, to the nearest percent. "
        "About how many duds do you expect in {n} openings?",
        percent=Percent(percent / 100),
        n=openings,
    )
    return _asked(prompt, answer, (openings - answer, _("Gives the complement")))


def two_dice(rng: Random) -> Question:
    a, b = rng.sample(CANNONS, 2)
    events: list[tuple[Words, Callable[[OrderedThrow], object]]] = [
        (_("exactly one {a}", a=a), lambda t: t.count(a) == 1),
        (_("a {a} and a {b}", a=a, b=b), lambda t: a in t and b in t),
        (_("neither a {a} nor a {b}", a=a, b=b), lambda t: a not in t and b not in t),
        (_("at least one {a} or {b}", a=a, b=b), lambda t: a in t or b in t),
        (_("at least one {a} and no 6", a=a), lambda t: a in t and 6 not in t),
    ]
    words, event = rng.choice(events)
    unordered = Fraction(sum(bool(event((x, y))) for x in FACES for y in FACES if x <= y), 21)
    prompt = _("Two dice are left to roll. What is the probability of {event}?", event=words)
    return _asked(prompt, chance(event, 2, sort=True), (unordered, _("Ignores order")))


def sum_of_two(rng: Random) -> Question:
    least = rng.randint(4, 11)
    return _asked(
        _("You roll two dice. What is the probability that they add up to {n} or more?", n=least),
        chance(lambda throw: sum(throw) >= least, 2, sort=True),
        (Fraction(13 - least, 11), _("All outcomes are equally likely")),
    )


def _at_least_one(prompt: Words, faces: int, left: int) -> Question:
    """Ask for the chance that at least one of `left` dice shows one of `faces` faces."""
    none, added = Fraction(6 - faces, 6) ** left, Fraction(left * faces, 6)
    return _asked(
        prompt, 1 - none, (added, _("Adds the dice's chances")), (none, _("Gives the complement"))
    )


def another_alike(rng: Random) -> Question:
    left = rng.randint(2, 4)
    face = holding(rng, rng.randint(2, 6 - left), left).face
    prompt = _(
        "You reroll {n} dice. What is the probability of at least one more {face}?",
        n=left,
        face=face,
    )
    return _at_least_one(prompt, 1, left)


def a_new_face(rng: Random) -> Question:
    position = some_kept(rng, rng.randint(2, 4), worm=True)
    prompt = _(
        "In Heckmeck you have kept these dice. What is the probability that the other {n} show at "
        "least one face that you have not kept?",
        n=position.left,
    )
    return _at_least_one(prompt, 6 - len(set(position.kept)), position.left)


def after_a_run(rng: Random) -> Question:
    left, run = rng.randint(1, 3), rng.randint(2, 6)
    prompt = n_(
        "Your last {run} rerolls all missed. Now you roll {n} die for another {face}. What is the "
        "probability of no {face}?",
        "Your last {run} rerolls all missed. Now you roll {n} dice for another {face}. What is "
        "the probability of no {face}?",
        left,
        run=run,
        face=rng.choice(CANNONS),
    )
    answer = Fraction(5, 6) ** left
    return _asked(prompt, answer, (answer ** (run + 1), _("Gambler's fallacy")))


def a_run_to_come(rng: Random) -> Question:
    face, misses = rng.choice(CANNONS), rng.randint(1, 4)
    prompt = _(
        "You roll one die again and again. What is the probability that the first {face} comes on "
        "roll number {n}?",
        face=face,
        n=misses + 1,
    )
    return _asked(
        prompt, Fraction(5, 6) ** misses / 6, (Fraction(1, 6), _("Forgets the earlier rolls"))
    )


def from_a_table(rng: Random) -> Question:
    cannons, sixes, of_duds = some_cannons(rng, range(2, 6)), rng.randint(1, 3), rng.random() < 0.5
    duds = chance(lambda t: t.count(6) >= sixes, 6, given=lambda t: is_dud(t, cannons), sort=True)
    rich = chance(lambda t: is_dud(t, cannons), 6, given=lambda t: t.count(6) >= sixes, sort=True)
    answer, reverse = (duds, rich) if of_duds else (rich, duds)
    ask = (
        _(
            "An opening is a dud. What is the probability that at least {n} of its dice show six?",
            n=sixes,
        )
        if of_duds
        else _(
            "At least {n} of an opening's dice show six. What is the probability that it is a dud?",
            n=sixes,
        )
    )
    prompt = _(
        "Your intact cannons are {cannons}. Of all openings, {duds} are duds, {rich} have at "
        "least {sixes} of the dice showing six, and {both} are both. {ask}",
        cannons=Listing(cannons),
        duds=duds.total,
        rich=rich.total,
        sixes=sixes,
        both=duds.ways,
        ask=ask,
    )
    return _asked(
        prompt,
        answer,
        (reverse, _("Swaps the condition")),
        (Fraction(duds.ways, 6**6), _("Ignores the condition")),
    )


def given_a_hit(rng: Random) -> Question:
    left, face = rng.randint(2, 3), rng.choice(CANNONS)
    answer = chance(lambda t: t.count(face) >= 2, left, given=lambda t: face in t, sort=True)
    prompt = _(
        "You reroll {n} dice. A friend looks at all of them, and sees at least one {face}. What "
        "is the probability that there are two or more?",
        n=left,
        face=face,
    )
    return _asked(prompt, answer, (Fraction(answer.ways, 6**left), _("Ignores the condition")))


def _worth_of_a_roll(position: Position) -> Fraction:
    """Return the exact value of rolling on from a position."""
    (option,) = (o for o in advise(position).options if o.move == ROLL)
    return Fraction(option.fraction or 0)


def reach_a_group(rng: Random) -> Question:
    alike, left = rng.choice([(2, 2), (2, 3), (3, 2), (3, 3), (4, 2), (2, 4)])
    position = holding(rng, alike, left).but(goal=Goal("alike", alike + 2))
    at_once = chance(lambda throw: throw.count(position.face) >= 2, left, sort=True)
    prompt = _(
        "You reroll until you hold {wanted} alike or miss. Sixes are set aside. What is the "
        "probability that you get there?",
        wanted=alike + 2,
    )
    return _asked(prompt, _worth_of_a_roll(position), (at_once, _("Counts one path only")))


def hit_through_a_defence(rng: Random) -> Question:
    left, face, sails = rng.randint(1, 3), rng.choice(CANNONS), rng.randint(1, 4)
    grows, fails = 1 - Fraction(5, 6) ** left, Fraction(6 - sails, 6)
    prompt = _(
        "You reroll once, and fire if another {face} comes. The rival then rolls one die, and "
        "cancels the hit with {sails} or less. What is the probability that the hit lands?",
        face=face,
        sails=sails,
    )
    return _asked(prompt, grows * fails, (grows + fails, _("Adds along a path")))


def worth_of_rolling(rng: Random) -> Question:
    while (position := some_kept(rng, 1, worm=True)).total < TILES[0] - 2:
        pass
    top = rng.choice([(), (21,), (22,), (25,)])
    position = position.but(stacks=(top, ()), grill=tuple(t for t in TILES if t not in top))
    stack = _("Your only tile is {tile}.", tile=top[0]) if top else _("You have no tile to lose.")
    prompt = _(
        "In Heckmeck you have kept these dice, and one is left. {stack} All other tiles are on "
        "the grill. What is the expected change in your worms if you roll?",
        stack=stack,
    )
    return _asked(prompt, _worth_of_a_roll(position))


def expected_faces(rng: Random) -> Question:
    dice = rng.randint(3, 8)
    return _asked(
        _("You roll {n} Heckmeck dice. What is the expected number of worms?", n=dice),
        Fraction(dice, 6),
        (1 - Fraction(5, 6) ** dice, _("Gives a chance for a mean")),
    )


def stray_score(rng: Random) -> Question:
    each = rng.choice([5, 10, 20])
    counts = [*map(rng.choices(FACES, k=6 * each).count, FACES)]
    prompt = _(
        "In {n} throws, the faces 1 to 6 came up {counts} times. Square each gap from the "
        "expected count, and add them up. What is this stray score?",
        n=6 * each,
        counts=Listing(counts),
    )
    return _asked(
        prompt, sum((count - each) ** 2 for count in counts), (0, _("Lets the gaps cancel"))
    )


def false_alarm(rng: Random) -> Question:
    groups, odds = rng.randint(2, 5), rng.choice([5, 10, 20])
    prompt = _(
        "A test calls a fair die suspicious with probability {alarm}. Now {n} groups each test a "
        "fair die. What is the probability of at least one alarm?",
        alarm=Ratio(1, odds),
        n=groups,
    )
    return _asked(
        prompt,
        1 - Fraction(odds - 1, odds) ** groups,
        (Fraction(1, odds), _("Forgets the number of tests")),
    )


def wins_despite_the_odds(rng: Random) -> Question:
    tenths, games = rng.randint(6, 8), rng.randint(2, 4)
    sweep = Fraction(tenths, 10) ** games
    prompt = _(
        "The better player wins each game with probability {p}. What is the probability that they "
        "lose at least one of {n} games?",
        p=Percent(tenths / 10),
        n=games,
    )
    return _asked(prompt, 1 - sweep, (sweep, _("Gives the complement")))


TOPICS: dict[str, tuple[Maker, ...]] = {
    "frequency": (relative_frequency, expected_count),
    "sample-space": (two_dice, sum_of_two),
    "complement": (another_alike, a_new_face),
    "independence": (after_a_run, a_run_to_come),
    "conditional": (from_a_table, given_a_hit),
    "trees": (reach_a_group, hit_through_a_defence),
    "expected-value": (worth_of_rolling, expected_faces),
    "testing": (stray_score, false_alarm),
    "luck": (wins_despite_the_odds, worth_of_rolling),
}
MAKERS_BY_NAME = {maker.__name__: maker for makers in TOPICS.values() for maker in makers}


def as_released(makers: tuple[Maker, ...]) -> tuple[Maker, ...]:
    """Replace the question makers of each of our topics with those of the first release.

    An author's own makers stay as they are.
    """
    if not makers:
        return ()
    for topic, present in MAKERS.items():
        if makers[: len(present)] == present:
            return TOPICS.get(topic, ()) + as_released(makers[len(present) :])
    return (makers[0], *as_released(makers[1:]))
