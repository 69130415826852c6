"""Questions on expected values, and the decisions that follow from them."""

from fractions import Fraction
from random import Random

from tasban.course.practice import mistakes, rules
from tasban.course.practice.making import added, redrawn_until_distinct, some_chance, table, worked
from tasban.course.practice.positions import some_kept, tray
from tasban.dice import FACES, Counted
from tasban.engine.heckmeck.tiles import TILES, worms_on
from tasban.lessons.marking.questions import Question, Wrong
from tasban.text import Listing, Percent, Ratio, _
from tasban.ui.markup import el

_WEIGH = _("Multiply each value by its chance, and add.")


@redrawn_until_distinct
def goals_in_a_match(rng: Random) -> Question:
    a, b, c = sorted(rng.sample(range(1, 10), 3))
    tenths = [a, b - a, c - b, 10 - c]
    answer = Counted(sum(goals * n for goals, n in enumerate(tenths)), 10)
    return Question(
        prompt=_(
            "The table gives the chances of a team's goals in one match. What is the expected "
            "number of goals?"
        ),
        answer=answer,
        solution=_(
            "Each value times its chance: {mean}",
            mean=worked(added(f"{goals} × {n}/10" for goals, n in enumerate(tenths)), answer),
        ),
        hints=[_WEIGH],
        wrong=[
            Wrong(
                Fraction(3, 2),
                _("All outcomes are equally likely"),
                _("The likelier values must count for more."),
            ),
            Wrong(
                tenths.index(max(tenths)),
                _("Gives the likeliest result"),
                _(
                    "An expected value is the average in the long run. It need not be a possible "
                    "result."
                ),
            ),
        ],
        kind="number",
        picture=table(
            [_("Goals"), *(el("span", n) for n in range(4))],
            [_("Probability"), *(Percent(n / 10) for n in tenths)],
        ),
        given={"tenths": tenths},
    )


@redrawn_until_distinct
def dice_that_fit(rng: Random) -> Question:
    dice, most = rng.randint(3, 8), rng.randint(2, 5)
    answer = Counted(dice * most, 6)
    return Question(
        prompt=_(
            "You roll {n} ordinary dice. What is the expected number of them that show {most} or "
            "less?",
            n=dice,
            most=most,
        ),
        answer=answer,
        solution=_(
            "Expected values add up, one die at a time: {mean}",
            mean=worked(f"{dice} × {most}/6", answer),
        ),
        hints=[_("How much does one die add to the count, on average?")],
        wrong=[
            Wrong(
                Fraction(most, 6),
                _("Gives a chance for a mean"),
                _("That is the chance for one die, and not the average number."),
            )
        ],
        kind="number",
        given={"dice": dice, "most": most},
    )


@redrawn_until_distinct
def guessing_a_quiz(rng: Random) -> Question:
    choices = rng.randint(3, 5)
    gain, loss = rng.randint(3, 6), rng.randint(1, 2)
    asked = rng.choice([6, 10, 12, 15, 20])
    each = Fraction(gain - loss * (choices - 1), choices)
    return Question(
        prompt=_(
            "A quiz has {asked} questions with {choices} choices each. A right answer adds {gain} "
            "to your score, and a wrong one takes away {loss}. What is your expected score if you "
            "guess them all?",
            asked=asked,
            choices=choices,
            gain=gain,
            loss=loss,
        ),
        answer=asked * each,
        solution=_(
            "One question: {each}. All of them: {mean}",
            each=worked(f"1/{choices} × {gain} − {choices - 1}/{choices} × {loss}", each),
            mean=worked(f"{asked} × ({each})" if each < 0 else f"{asked} × {each}", asked * each),
        ),
        hints=[_("Start with one question."), _WEIGH],
        wrong=[mistakes.no_loss(Fraction(asked * gain, choices))],
        kind="number",
        given={"asked": asked, "choices": choices, "gain": gain, "loss": loss},
    )


@redrawn_until_distinct
def roll_against_stop(rng: Random) -> Question:
    sure, hoped = rng.randint(22, 28), rng.randint(29, 34)
    top = rng.choice([tile for tile in TILES[:10] if tile not in (sure, hoped)])
    p = some_chance(rng, (3, 4, 6))
    rolling = p * worms_on(hoped) - (1 - p) * worms_on(top)
    answer = rolling - worms_on(sure)
    return Question(
        prompt=_(
            "In Heckmeck your top tile is {top}. Stopping gives you tile {sure}. Suppose that "
            "rolling on gives tile {hoped} with probability {p}, and otherwise a bust. Find the "
            "expected gain in worms from rolling, minus the gain from stopping.",
            top=top,
            sure=sure,
            hoped=hoped,
            p=Ratio.of(p),
        ),
        answer=answer,
        solution=_(
            "Rolling: {rolling}. Less the worms from stopping: {gap}",
            rolling=worked(f"{p} × {worms_on(hoped)} − {1 - p} × {worms_on(top)}", rolling),
            gap=worked(f"{rolling} − {worms_on(sure)}", answer),
        ),
        hints=[_("Turn each tile into its worms first. The answer may be negative."), _WEIGH],
        wrong=[mistakes.no_loss(p * worms_on(hoped) - worms_on(sure))],
        kind="number",
        given={"top": top, "sure": sure, "hoped": hoped, "p": p},
        rules=[rules.WORMS, rules.BUST],
    )


@redrawn_until_distinct
def break_even(rng: Random) -> Question:
    clear = rng.choice([10, 12, 15, 20])
    metro, jammed = clear + rng.randint(3, 12), clear + rng.choice([15, 20, 25, 30])
    answer = Counted(metro - clear, jammed - clear)
    return Question(
        prompt=_(
            "The metro always takes {metro} minutes. A taxi takes {clear} minutes, or {jammed} in "
            "a traffic jam. At what probability of a jam are the two expected times equal?",
            metro=metro,
            clear=clear,
            jammed=jammed,
        ),
        answer=answer,
        solution=_(
            "A jam adds {delay} minutes. So {equation}, and {p}",
            delay=worked(f"{jammed} − {clear}", answer.total),
            equation=worked(f"{clear} + {answer.total}p", metro),
            p=worked("p", answer),
        ),
        hints=[_("Call the probability p, and write the taxi's expected time with it.")],
        wrong=[
            Wrong(
                Fraction(1, 2),
                _("An even chance means an even choice"),
                _("The time saved and the time lost are not the same size."),
            ),
            mistakes.complement(1 - answer),
        ],
        given={"metro": metro, "clear": clear, "jammed": jammed},
    )


@redrawn_until_distinct
def the_last_die(rng: Random) -> Question:
    position = some_kept(rng, 1, worm=True)
    while not TILES[0] <= position.total <= 31:
        position = some_kept(rng, 1, worm=True)
    top = rng.choice(TILES[:10])
    fresh = [face for face in FACES if face not in position.kept]
    totals = [position.total + face for face in fresh]
    # The player's own tile is not on the grill, so that total takes the next one down.
    tiles = [total - 1 if total == top else total for total in totals]
    gains = [worms_on(tile) for tile in tiles]
    busts = 6 - len(fresh)
    answer = Counted(sum(gains) - busts * worms_on(top), 6)
    return Question(
        prompt=_(
            "In Heckmeck you have kept these dice, and one is left. {stack} All other tiles are "
            "on the grill. What is the expected change in your worms if you roll?",
            stack=_("Your only tile is {tile}.", tile=top),
        ),
        answer=answer,
        solution=_(
            "You have {total}. A {faces} gives tile {tiles}, in that order. The other {busts} "
            "faces bust: {mean}",
            total=position.total,
            faces=Listing(fresh, either=True),
            tiles=Listing(tiles, either=True),
            busts=busts,
            mean=worked(f"1/6 × ({added(gains)}) − {busts}/6 × {worms_on(top)}", answer),
        ),
        hints=[_("Go through the six faces. What does each one bring?"), _WEIGH],
        wrong=[
            mistakes.no_loss(Fraction(sum(gains), 6)),
            Wrong(
                Fraction(sum(gains), len(gains)),
                _("Leaves out the busts"),
                _("Average over all six faces, the busts among them."),
            ),
        ],
        kind="number",
        picture=tray(position),
        given={"kept": position.kept, "top": top},
        rules=[rules.HECKMECK_DICE, rules.WORMS, rules.LAST_DIE, rules.BUST],
    )


KINDS = (
    goals_in_a_match,
    dice_that_fit,
    guessing_a_quiz,
    roll_against_stop,
    break_even,
    the_last_die,
)
