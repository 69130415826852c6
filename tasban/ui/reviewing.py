"""A game's review, drawn."""

from functools import partial
from itertools import accumulate

from tasban.play.match import Match
from tasban.play.review import Review, Slip
from tasban.text import Child, Element, Number, Percent, Words, _, el
from tasban.ui.charts import Chart, Json, label
from tasban.ui.links import explorer_link
from tasban.ui.page import Page
from tasban.ui.plots import (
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
            ys = [100 * s.change[seat - 1] * ((s.seat is None) == is_luck) for s in found.swings]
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
        return el(
            "bdi", "+" * (round(100 * value, 1) > 0), Number(round(100 * value, 1), 1), dir="ltr"
        )

    heads: list[Words] = [_("At the start"), _("Luck"), _("Own choices"), _("Rivals' choices")]
    heads += [_("Estimate's drift")] * (not found.exact) + [_("At the end")]
    table: list[list[Child]] = [[None, *heads]]
    for seat, a in enumerate(found.accounts, start=1):
        parts = [a.luck, a.own, a.rivals] + [a.drift] * (not found.exact)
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


def _slip(page: Page, match: Match, slip: Slip) -> Element:
    position = slip.advice.position
    return el(
        "div.tb-card",
        el("h3", slip.heading),
        position.game.tray(position.game.dice(position)),
        el("p", el("b", slip.told(match.name)), " ", slip.reason),
        explorer_link(position, page.lang),
    )


def reviewed(page: Page, match: Match, found: Review) -> Child:
    people = [seat for seat, player in enumerate(match.players, start=1) if not player.bot]
    seat = page.scratch.get("reviewed") or next(iter(people), 1)
    picker = (
        page.button(
            match.name(n),
            f"reviewed:{n}",
            partial(page.scratch.__setitem__, "reviewed", n),
            aria_pressed=n == seat,
        )
        for n in range(1, len(match.players) + 1)
    )
    own = [slip for slip in found.slips if slip.advice.player == seat]
    slips = [_slip(page, match, slip) for slip in own[:_MOST_SLIPS]]
    return [
        el(
            "p",
            _(
                "A point is one game in a hundred. Luck is what the throws changed; choices are "
                "what the decisions did."
            ),
        ),
        el("div.tb-split", page.chart("chances", _chances(match, found)), _accounts(match, found)),
        el("div.tb-row", picker),
        page.chart("swings", _swings(match, found, seat)),
        el("h3", _("The costliest decisions")),
        el("div.tb-cards", slips)
        if slips
        else el("p", _("No decision clearly cost two points or more. Well played!")),
    ]
