"""Practice questions from fresh positions. Each maker takes a random generator."""

from collections.abc import Callable
from fractions import Fraction
from random import Random

from tasban.advice import advise
from tasban.dice import FACES, Counted, Throw, chance
from tasban.exercises.questions import Question, Wrong
from tasban.games.game import Dice
from tasban.games.heckmeck.pieces import DICE, TILES, WORM
from tasban.games.heckmeck.rules import HeckmeckPosition
from tasban.games.protocol import ROLL, Goal, Position
from tasban.games.tasban.rules import Phase, TasbanPosition, groups
from tasban.games.tasban.ship import CANNONS
from tasban.text import Child, Listing, Percent, Ratio, Words, _, formula, n_

Maker = Callable[[Random], Question]


def is_dud(throw: Throw, cannons: tuple[int, ...] = CANNONS) -> bool:
    """Whether an opening roll has no pair for any of these intact cannons."""
    return not groups(throw, cannons)


def _cannons(rng: Random, counts: range = range(1, 5)) -> tuple[int, ...]:
    return tuple(sorted(rng.sample(CANNONS, rng.choice(counts))))


def _holding(rng: Random, alike: int, left: int) -> TasbanPosition:
    return TasbanPosition(
        phase=Phase.FIRE_OR_ROLL, face=rng.choice(CANNONS), alike=alike, left=left
    )


def _tray(position: Position) -> Child:
    piles: list[Dice] = position.game.dice(position)
    return position.game.tray(piles)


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
    cannons, openings = _cannons(rng, range(1, 6)), rng.choice(range(200, 2001, 100))
    percent = round(100 * chance(lambda throw: is_dud(throw, cannons), 6))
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
    events: dict[str, tuple[Words, Callable[[Throw], object]]] = {
        "one": (_("exactly one {a}", a=a), lambda t: t.count(a) == 1),
        "both": (_("a {a} and a {b}", a=a, b=b), lambda t: a in t and b in t),
        "neither": (_("neither a {a} nor a {b}", a=a, b=b), lambda t: a not in t and b not in t),
        "either": (_("at least one {a} or {b}", a=a, b=b), lambda t: a in t or b in t),
        "no-six": (_("at least one {a} and no 6", a=a), lambda t: a in t and 6 not in t),
    }
    name = rng.choice(list(events))
    words, event = events[name]
    answer = chance(event, 2)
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
    answer = chance(lambda throw: sum(throw) >= least, 2)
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
        picture=_tray(position),
        given={"faces": faces, "dice": left},
    )


def another_alike(rng: Random) -> Question:
    left = rng.randint(2, 4)
    position = _holding(rng, rng.randint(2, 6 - left), left)
    prompt = _(
        "You reroll {n} dice. What is the probability of at least one more {face}?",
        n=left,
        face=position.face,
    )
    return _at_least_one(prompt, 1, position, left)


def _kept(rng: Random, left: int, *, worm: bool = False) -> HeckmeckPosition:
    faces = rng.sample(FACES[:-1], rng.randint(1, 3)) + [WORM] * worm
    kept = faces + rng.choices(faces, k=DICE - left - len(faces))
    return HeckmeckPosition(kept=tuple(sorted(kept[1:]))).keeping(kept[0], 1)


def a_new_face(rng: Random) -> Question:
    position = _kept(rng, rng.randint(2, 4), worm=True)
    prompt = _(
        "In Heckmeck you have kept these dice. What is the probability that the other {n} show at "
        "least one face that you have not kept?",
        n=position.left,
    )
    return _at_least_one(prompt, 6 - len(set(position.kept)), position, position.left)


def after_a_run(rng: Random) -> Question:
    left, run = rng.randint(1, 3), rng.randint(2, 6)
    position = _holding(rng, 3, left)
    answer = chance(lambda throw: position.face not in throw, left)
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
        picture=_tray(position),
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
    cannons, sixes, of_duds = _cannons(rng, range(2, 6)), rng.randint(1, 3), rng.random() < 0.5
    duds = chance(lambda t: t.count(6) >= sixes, 6, given=lambda t: is_dud(t, cannons))
    rich = chance(lambda t: is_dud(t, cannons), 6, given=lambda t: t.count(6) >= sixes)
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
    position = _holding(rng, 2, rng.randint(2, 3))
    face, left = position.face, position.left
    answer = chance(lambda t: t.count(face) >= 2, left, given=lambda t: face in t)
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
    position = _holding(rng, alike, left).but(goal=Goal("alike", alike + 2))
    answer, working = _worked(position)
    at_once = chance(lambda throw: throw.count(position.face) >= 2, left)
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
        picture=_tray(position),
        given={"dice": left},
    )


def hit_through_a_defence(rng: Random) -> Question:
    position, sails = _holding(rng, 3, rng.randint(1, 3)), rng.randint(1, 4)
    grows, fails = chance(lambda t: position.face in t, position.left), Counted(6 - sails, 6)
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
        picture=_tray(position),
        given={"dice": position.left, "sails": sails},
    )


def worth_of_rolling(rng: Random) -> Question:
    while (position := _kept(rng, 1, worm=True)).total < TILES[0] - 2:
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
        picture=_tray(position),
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


def stray_score(rng: Random) -> Question:
    each = rng.choice([5, 10, 20])
    faces = rng.choices(FACES, k=6 * each)
    counts = [faces.count(face) for face in FACES]
    squares = [(count - each) ** 2 for count in counts]
    return Question(
        _(
            "In {n} throws, the faces 1 to 6 came up {counts} times. Square each gap from the "
            "expected count, and add them up. What is this stray score?",
            n=6 * each,
            counts=Listing(counts),
        ),
        sum(squares),
        formula(" + ".join(map(str, squares)) + " = {n}", n=sum(squares)),
        [_("Each face is expected {n} times.", n=each)],
        [
            Wrong(
                0,
                _("Lets the gaps cancel"),
                _("Gaps above and below always cancel. Square them first."),
            )
        ],
        "count",
        given={"counts": counts},
    )


def false_alarm(rng: Random) -> Question:
    groups_testing, odds = rng.randint(2, 5), rng.choice([5, 10, 20])
    quiet = Fraction(odds - 1, odds) ** groups_testing
    return Question(
        _(
            "A test calls a fair die suspicious with probability {alarm}. Now {n} groups each "
            "test a fair die. What is the probability of at least one alarm?",
            alarm=Ratio(1, odds),
            n=groups_testing,
        ),
        1 - quiet,
        formula(
            "1 − " + " × ".join([f"{odds - 1}/{odds}"] * groups_testing) + " = {p}", p=1 - quiet
        ),
        [_("First find the probability of no alarm at all.")],
        [
            Wrong(
                Fraction(1, odds),
                _("Forgets the number of tests"),
                _("That is for one group. More tests give more false alarms."),
            )
        ],
        given={"groups": groups_testing, "odds": odds},
    )


def wins_despite_the_odds(rng: Random) -> Question:
    tenths, games = rng.randint(6, 8), rng.randint(2, 4)
    answer = 1 - Fraction(tenths, 10) ** games
    return Question(
        _(
            "The better player wins each game with probability {p}. What is the probability that "
            "they lose at least one of {n} games?",
            p=Percent(tenths / 10),
            n=games,
        ),
        answer,
        formula("1 − " + " × ".join([f"{tenths}/10"] * games) + " = {p}", p=answer),
        [_("First find the probability that they win them all.")],
        [
            Wrong(
                1 - answer,
                _("Gives the complement"),
                _("That is the chance that it does not happen."),
            )
        ],
        given={"tenths": tenths, "games": games},
    )


MAKERS: dict[str, tuple[Maker, ...]] = {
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
