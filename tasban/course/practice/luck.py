"""Questions on telling luck from skill."""

from fractions import Fraction
from random import Random

from tasban.course.practice import mistakes, rules
from tasban.course.practice.making import (
    HINT_NEW_WHOLE,
    HINT_TREE,
    multiplied,
    redrawn_until_distinct,
    some_chance,
    worked,
)
from tasban.engine.heckmeck.tiles import worms_on
from tasban.lessons.marking.questions import Question, Wrong
from tasban.text import Percent, Ratio, _


@redrawn_until_distinct
def cost_of_a_habit(rng: Random) -> Question:
    best, gap, games = rng.randint(50, 70), rng.randint(3, 12), rng.choice([200, 300, 400, 500])
    answer = gap * games // 100
    return Question(
        prompt=_(
            "In one position, the best move wins {best} of games, and Nima's favourite move wins "
            "{own}. He meets that position in {n} games. How many wins is his habit expected to "
            "cost him?",
            best=Percent(best / 100),
            own=Percent((best - gap) / 100),
            n=games,
        ),
        answer=answer,
        solution=_(
            "Only the gap between the moves is his doing: {count}",
            count=worked(f"({best}/100 − {best - gap}/100) × {games}", answer),
        ),
        hints=[_("Even the best move loses some games.")],
        wrong=[mistakes.by_result((100 - best + gap) * games // 100)],
        kind="count",
        given={"best": best, "own": best - gap, "games": games},
    )


@redrawn_until_distinct
def share_of_the_dice(rng: Random) -> Question:
    best = rng.randint(52, 68)
    move_costs = rng.sample(range(2, 9), 2)
    roll_costs = rng.sample(range(3, 16), 2)
    chosen = best - move_costs[0]
    rolled = chosen - roll_costs[0]
    again = rolled - move_costs[1]
    end = again - roll_costs[1]
    return Question(
        prompt=_(
            "With best play your chance to win is {a}. Your move makes it {b}, and the dice then "
            "make it {c}. Your next move makes it {d}, and the dice {e}. How many percentage "
            "points did the dice cost you?",
            **{
                name: Percent(n / 100)
                for name, n in zip("abcde", (best, chosen, rolled, again, end), strict=True)
            },
        ),
        answer=sum(roll_costs),
        solution=_(
            "Add only the falls that came with a roll: {count}",
            count=worked(f"({chosen} − {rolled}) + ({again} − {end})", sum(roll_costs)),
        ),
        hints=[_("There are four changes. Mark each as a choice or as luck.")],
        wrong=[
            Wrong(
                best - end,
                _("Thinks chance explains anything"),
                _("Part of that fall came from your own moves."),
            ),
            mistakes.by_result(0),
        ],
        kind="count",
        given={"chances": (best, chosen, rolled, again, end)},
    )


def _above_a_half(rng: Random) -> Fraction:
    """Draw a simple fraction between one half and 1."""
    p = some_chance(rng, (3, 4, 5, 6, 7, 8, 9, 10))
    return max(p, 1 - p)


@redrawn_until_distinct
def a_loss_for_the_better(rng: Random) -> Question:
    p, games = _above_a_half(rng), rng.randint(2, 3)
    answer = 1 - p**games
    return Question(
        prompt=_(
            "At table tennis, Leila wins each game against her brother with probability {p}, "
            "independently. What is the probability that she loses at least one of {n} games?",
            p=Ratio.of(p),
            n=games,
        ),
        answer=answer,
        solution=_(
            "Take away the chance that she wins them all: {p}",
            p=worked("1 − " + multiplied([p] * games), answer),
        ),
        hints=[_("First find the probability that she wins them all.")],
        wrong=[mistakes.complement(1 - answer), mistakes.one_step(1 - p)],
        given={"p": p, "games": games},
    )


@redrawn_until_distinct
def careful_and_bold(rng: Random) -> Question:
    sure, hoped = rng.randint(25, 28), rng.randint(29, 34)
    top = rng.choice([21, 22, 23, 24])
    p = Fraction(rng.randint(1, 3), 6)
    turns = rng.choice([12, 18, 24, 30, 60])
    bold = p * worms_on(hoped) - (1 - p) * worms_on(top)
    answer = int(turns * (worms_on(sure) - bold))
    return Question(
        prompt=_(
            "In a Heckmeck position with top tile {top}, Sara always stops and takes tile {sure}. "
            "Ali rolls on: he gets tile {hoped} with probability {p}, and otherwise busts. Each "
            "meets it {n} times. How many more worms is Sara expected to gain than Ali?",
            top=top,
            sure=sure,
            hoped=hoped,
            p=Ratio.of(p),
            n=turns,
        ),
        answer=answer,
        solution=_(
            "Ali, each time: {bold}. Sara's lead: {lead}",
            bold=worked(f"{p} × {worms_on(hoped)} − {1 - p} × {worms_on(top)}", bold),
            lead=worked(
                f"{turns} × ({worms_on(sure)} {'+' if bold < 0 else '−'} {abs(bold)})", answer
            ),
        ),
        hints=[_("Find each player's expected gain in one turn.")],
        wrong=[mistakes.no_loss(int(turns * (worms_on(sure) - p * worms_on(hoped))))],
        kind="count",
        given={"top": top, "sure": sure, "hoped": hoped, "p": p, "turns": turns},
        rules=[rules.WORMS, rules.BUST],
    )


@redrawn_until_distinct
def an_upset(rng: Random) -> Question:
    p = 1 - _above_a_half(rng)
    answer = p**2 + 2 * p**2 * (1 - p)
    return Question(
        prompt=_(
            "The weaker of two volleyball teams wins each set with probability {p}, "
            "independently. The first to win two sets takes the match. What is the probability "
            "that the weaker team does?",
            p=Ratio.of(p),
        ),
        answer=answer,
        solution=_(
            "It wins the first two sets, or loses one of them and wins the third: {p}",
            p=worked(f"{p} × {p} + 2 × {p} × {1 - p} × {p}", answer),
        ),
        hints=[HINT_TREE],
        wrong=[mistakes.one_path(p**2), mistakes.one_step(p)],
        given={"p": p},
    )


@redrawn_until_distinct
def skilled_or_lucky(rng: Random) -> Question:
    skilled = Fraction(1, rng.choice([3, 4, 5, 6, 10]))
    p = Fraction(*rng.choice([(2, 3), (3, 4), (3, 5), (4, 5)]))
    skill, luck = skilled * p**2, (1 - skilled) / 4
    answer = skill / (skill + luck)
    return Question(
        prompt=_(
            "In a club, {skilled} of the players are skilled, and beat the computer with "
            "probability {p} in each game. The rest do so with probability {half}. A player "
            "picked at random wins both of two games. What is the probability that this player is "
            "skilled?",
            skilled=Ratio.of(skilled),
            p=Ratio.of(p),
            half=Ratio(1, 2),
        ),
        answer=answer,
        solution=_(
            "Two wins by a skilled player: {skill}. By another: {luck}. The first path's share: "
            "{p}",
            skill=worked(f"{skilled} × {p} × {p}", skill),
            luck=worked(f"{1 - skilled} × 1/2 × 1/2", luck),
            p=worked(f"{skill} ÷ ({skill} + {luck})", answer),
        ),
        hints=[_("Find both paths that end in two wins."), HINT_NEW_WHOLE],
        wrong=[mistakes.swaps(p**2), mistakes.no_condition(skilled), mistakes.no_condition(skill)],
        given={"skilled": skilled, "p": p},
    )


KINDS = (
    cost_of_a_habit,
    share_of_the_dice,
    a_loss_for_the_better,
    careful_and_bold,
    an_upset,
    skilled_or_lucky,
)
