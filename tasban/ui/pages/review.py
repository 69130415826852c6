"""A game's review, drawn."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import accumulate

from tasban.engine.play.match import Match
from tasban.engine.play.review import Habit, Review, Reviewer, Slip
from tasban.text import Number, Percent, Signed, Words, _, half_up
from tasban.ui.charts import payoff_picture
from tasban.ui.charts.axes import round_ticks
from tasban.ui.charts.canvas import GREY
from tasban.ui.charts.timeline import Series, timeline
from tasban.ui.games.display import display_of
from tasban.ui.markup import Child, Element, el
from tasban.ui.parts import why
from tasban.ui.parts.links import explorer_link
from tasban.ui.screen import Screen
from tasban.ui.tables import heading_row, html_table, table_row
from tasban.ui.wording.payoff import reason
from tasban.ui.wording.review import (
    habit_sentence,
    mistake_sentence,
    review_verdict,
    slip_heading,
)

_MOST_SLIPS = 6
_SHORTEST_AXIS_POINTS = 5
_STEPS = _("throws and decisions")


def _colour(match: Match, seat: int) -> str | None:
    """Return the colour that a seat has on the table, if the game gives it one."""
    colours = display_of(match.start.game).seat_colours
    return colours[seat - 1] if colours else None


def _chances(match: Match, review: Review) -> Element:
    """Draw each player's chance to win over the game."""
    series = [
        Series(
            match.name(index + 1),
            [account.start, *(swing.chances[index] for swing in review.swings)],
            colour=_colour(match, index + 1),
        )
        for index, account in enumerate(review.accounts)
    ]
    title = _("Chance to win")
    if not review.exact:
        title = _("Estimated chances to win, if everyone plays well.")
    return timeline(title, series, _STEPS, round_ticks(1, 5), Percent)


def _swings(match: Match, review: Review, seat: int) -> Element:
    """Draw what each throw and each decision did to one seat's chance to win."""
    series = []
    for words, is_luck in [(_("Luck"), True), (_("Choices"), False)]:
        bars = [  # A throw's swing has no seat.
            100 * swing.change[seat - 1] if (swing.seat is None) == is_luck else 0.0
            for swing in review.swings
        ]
        colour = GREY if is_luck else _colour(match, seat)  # Blue would be a rival's.
        series.append(Series(words, [*accumulate(bars, initial=0)], bars, colour))
    heights = [abs(y) for each in series for y in (*each.line, *each.bars)]
    up = round_ticks(max(_SHORTEST_AXIS_POINTS, *heights), most=3)
    title = _("{name}: each swing (bars) and their sums (lines), in points", name=match.name(seat))
    return timeline(title, series, _STEPS, sorted({*up, *(-tick for tick in up)}), Number)


def _accounts(match: Match, review: Review) -> Element:
    """Draw the table that splits each player's result into luck and choices."""

    def signed(value: float) -> Child:
        return Signed(half_up(100 * value, 1))

    headings: list[Words] = [_("At the start"), _("Luck"), _("Own choices"), _("Rivals' choices")]
    if not review.exact:
        headings.append(_("Estimate's drift"))
    columns: list[list[Child]] = [[None, *headings, _("At the end")]]
    for seat, account in enumerate(review.accounts, start=1):
        parts = [account.luck, account.own, account.rivals]
        if not review.exact:
            parts.append(account.drift)
        places = 1 if review.exact else 0
        columns.append(
            [
                match.name(seat),
                Percent(account.start, places),
                *map(signed, parts),
                Percent(account.end, places),
            ]
        )
    top, *rows = zip(*columns, strict=True)
    body = (table_row(name, cells) for name, *cells in rows)
    return el("div.tb-scroll", html_table("tb-list", body, head=heading_row(top)), tabindex=0)


def _about_points(review: Review) -> Element:
    """Say what a point is, and why there can be more than a hundred of them if there are."""
    sums = (abs(part) for each in review.accounts for part in (each.luck, each.own, each.rivals))
    over_a_hundred = _(
        "The same points can be lost and won back many times, so a sum over the whole game can "
        "pass 100."
    )
    return el(
        "p",
        _(
            "A point is one game in a hundred. Luck is what the throws changed; choices "
            "are what the decisions did."
        ),
        max(sums) > 1 and [" ", over_a_hundred],
    )


@dataclass(frozen=True)
class ReviewPanel:
    """The review of a match, for one seat. `choose` picks another seat.

    `try_again` goes on from an earlier point, and is given the number of actions before it.
    """

    screen: Screen
    match: Match
    chosen: int
    """The seat that is reviewed, or 0 for the first that is no bot."""
    choose: Callable[[int], object]
    try_again: Callable[[int], object]

    def _slip(self, slip: Slip, habit: Habit | None = None) -> Element:
        """Draw the card of one mistake, perhaps as the worst case of a habit."""
        mistake, names = slip.mistake, self.match.name
        position, again = mistake.advice.position, partial(self.try_again, slip.actions)
        heading: Child = el("h3", slip_heading(slip))
        if habit:
            when = (
                _("The worst was in turn {n}.", n=slip.turn)
                if len(habit.slips) > 1
                else _("It was in turn {n}.", n=slip.turn)
            )
            heading = [el("h3", habit_sentence(habit)), el("p", when)]
        return el(
            "div.tb-card",
            heading,
            el(
                "div.tb-table",
                display_of(position.game).board(position, names),
                display_of(position.game).dice_tray(position),
            ),
            el("p", el("b", mistake_sentence(mistake, names))),
            el(
                "figure",
                el("figcaption", payoff_picture.title(mistake.payoff, names)),
                payoff_picture.still(mistake.payoff, names, self.screen.lang, 320),
            ),
            el("p", reason(mistake.payoff, names)),
            el(
                "div.tb-row",
                self.screen.button(_("Play on from here"), f"again:{slip.actions}", again),
                explorer_link(position, self.screen.lang),
            ),
        )

    def _verdicts(self, review: Review, seat: int, *, is_final: bool) -> Child:
        """Draw a seat's verdict, the worst case of each habit, and its other mistakes.

        Until it `is_final`, there are only the mistakes that have been found so far.
        """
        habits, caveat = review.habits(seat), review.caveat
        worst = [habit.slips[0].actions for habit in habits]
        others = [
            slip
            for slip in review.slips
            if slip.mistake.advice.player == seat and slip.actions not in worst
        ]
        return [
            is_final and el("p.tb-verdict", review_verdict(review, seat), role="status"),
            not is_final and bool(habits) and el("p", el("b", _("The mistakes found so far:"))),
            caveat
            and el(
                "p.tb-small",
                _("Some mistakes may go unnamed, as the chances are estimates."),
                " ",
                caveat,
            ),
            bool(habits) and el("p.tb-small", why.how_to_read(habits[0].slips[0].mistake.payoff)),
            el("div.tb-cards.tb-slips", (self._slip(habit.slips[0], habit) for habit in habits)),
            bool(others)
            and self.screen.fold(
                "slips",
                _("Other costly decisions"),
                lambda: el("div.tb-cards.tb-slips", map(self._slip, others[:_MOST_SLIPS])),
            ),
        ]

    def draw(self, reviewer: Reviewer) -> Child:
        """Draw the review as far as it has got, and ask the session to work out the rest."""
        screen, match = self.screen, self.match
        review, share_done = reviewer.so_far(match)
        seats = range(1, len(match.players) + 1)
        people = [seat for seat in seats if not match.players[seat - 1].bot]
        seat = self.chosen if self.chosen in seats else next(iter(people), 1)
        if share_done < 1:
            screen.work.append(reviewer.work(match, seat))
        status = (
            _("Part of the charts is still a quick estimate. Searching deeper…")
            if review and not review.exact
            else _("Working it out…")
        )
        progress = share_done < 1 and el("label", status, el("progress", value=f"{share_done:.2f}"))
        if review is None:
            return progress
        verdicts = reviewer.has_seen_all(match) and self._verdicts(
            review, seat, is_final=reviewer.is_final_for(match, seat)
        )
        picker = (
            screen.button(
                match.name(n), f"reviewed:{n}", partial(self.choose, n), aria_pressed=n == seat
            )
            for n in seats
        )
        return [
            _about_points(review),
            el("div.tb-split", _chances(match, review), _accounts(match, review)),
            el("div.tb-row", picker),
            el("div.tb-column", progress, verdicts, data_key="verdicts"),
            _swings(match, review, seat),
        ]
