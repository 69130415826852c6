"""A game's review, drawn."""

from collections.abc import Callable
from functools import lru_cache, partial
from itertools import accumulate

from tasban.play import records
from tasban.play.match import Match
from tasban.play.review import Review, Slip, review
from tasban.text import Child, Element, Percent, Signed, Words, _, el, half_up
from tasban.views.charts.axes import (
    BLUE,
    DASHES,
    LINES,
    ORANGE,
    axis,
    columns,
    line,
    percent_axis,
    plot,
    steps_up_to,
)
from tasban.views.charts.figure import Chart, Json, label
from tasban.views.links import explorer_link
from tasban.views.screen import Screen

_MOST_SLIPS = 6


def _steps_axis(lang: str, found: Review) -> Json:
    count = max(len(found.swings), 5)
    return axis(lang, steps_up_to(count, 5), _("throws and decisions"), range=[0, count + 1])


def _chances(match: Match, found: Review) -> Chart:
    def figure(lang: str) -> Json:
        xs = range(len(found.swings) + 1)
        data = [
            line(
                xs,
                [account.start, *(s.chances[at] for s in found.swings)],
                label(match.name(at + 1), lang),
                LINES[at],
                DASHES[at],
            )
            for at, account in enumerate(found.accounts)
        ]
        return plot(data, _steps_axis(lang, found), percent_axis(lang), 220)

    title = (
        _("Chance to win")
        if found.exact
        else _("Estimated chances to win, if everyone plays well.")
    )
    return Chart(title, title, figure)


def _swings(match: Match, found: Review, seat: int) -> Chart:
    def figure(lang: str) -> Json:
        xs, data = range(1, len(found.swings) + 1), list[Json]()
        sums = [0.0]
        for words, is_luck, colour, dash in [
            (_("Luck"), True, BLUE, "solid"),
            (_("Choices"), False, ORANGE, "dash"),
        ]:
            ys = [
                100 * s.change[seat - 1] if (s.seat is None) == is_luck else 0 for s in found.swings
            ]
            sums += accumulate(ys)
            data += [
                columns(xs, ys, colours=colour),
                line(xs, [*accumulate(ys)], label(words, lang), colour, dash),
            ]
        up = steps_up_to(max(5, *map(abs, sums)), 3)
        drawn = plot(
            data, _steps_axis(lang, found), axis(lang, sorted({*up, *(-tick for tick in up)})), 220
        )
        drawn["layout"]["barmode"] = "overlay"
        return drawn

    title = _("{name}: each swing (bars) and their sums (lines), in points", name=match.name(seat))
    return Chart(title, title, figure)


def _accounts(match: Match, found: Review) -> Element:
    def signed(value: float) -> Child:
        return Signed(half_up(100 * value, 1))

    heads: list[Words] = [_("At the start"), _("Luck"), _("Own choices"), _("Rivals' choices")]
    if not found.exact:
        heads.append(_("Estimate's drift"))
    table: list[list[Child]] = [[None, *heads, _("At the end")]]
    for seat, a in enumerate(found.accounts, start=1):
        parts = [a.luck, a.own, a.rivals] if found.exact else [a.luck, a.own, a.rivals, a.drift]
        places = 1 if found.exact else 0
        table.append(
            [
                match.name(seat),
                Percent(a.start, places),
                *map(signed, parts),
                Percent(a.end, places),
            ]
        )
    top, *rows = zip(*table, strict=True)
    body = (el("tr", el("th", name), (el("td", cell) for cell in cells)) for name, *cells in rows)
    head = el("tr", el("td"), (el("th", name) for name in top[1:]))
    return el("div.tb-scroll", el("table.tb-list", el("tbody", head, body)), tabindex=0)


def _slip(screen: Screen, match: Match, slip: Slip) -> Element:
    position = slip.advice.position
    return el(
        "div.tb-card",
        el("h3", slip.heading),
        position.game.tray(position.game.dice(position)),
        el("p", el("b", slip.told(match.name)), " ", slip.reason(match.name)),
        explorer_link(position, screen.lang),
    )


@lru_cache(maxsize=4)
def _review_of(record: str) -> Review:
    return review(records.read(record.encode()))


def draw_review(
    screen: Screen, match: Match, chosen: int, choose: Callable[[int], object]
) -> Child:
    """For the chosen seat, or else for the first person."""
    found = _review_of(records.write(match))
    people = [seat for seat, player in enumerate(match.players, start=1) if not player.bot]
    seat = chosen if 0 < chosen <= len(match.players) else next(iter(people), 1)
    picker = (
        screen.button(
            match.name(n),
            f"reviewed:{n}",
            partial(choose, n),
            aria_pressed=n == seat,
        )
        for n in range(1, len(match.players) + 1)
    )
    own = [slip for slip in found.slips if slip.advice.player == seat]
    slips = [_slip(screen, match, slip) for slip in own[:_MOST_SLIPS]]
    return [
        el(
            "p",
            _(
                "A point is one game in a hundred. Luck is what the throws changed; choices are "
                "what the decisions did."
            ),
        ),
        el(
            "div.tb-split", screen.chart("chances", _chances(match, found)), _accounts(match, found)
        ),
        el("div.tb-row", picker),
        screen.chart("swings", _swings(match, found, seat)),
        el("h3", _("The costliest decisions")),
        el("div.tb-cards", slips)
        if slips
        else el("p", _("No decision clearly cost two points or more. Well played!")),
    ]
