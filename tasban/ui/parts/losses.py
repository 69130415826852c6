"""Where a strategy loses most: a card for each of its costliest decisions."""

from collections.abc import Sequence
from typing import NamedTuple

from tasban.engine.policy import Row
from tasban.engine.position import WIN, Position
from tasban.text import Number, Percent, Words, _
from tasban.ui.games.display import display_of
from tasban.ui.markup import Child, Element, el
from tasban.ui.parts.links import explorer_link
from tasban.ui.wording.values import points, value_words

_MOST_CARDS = 4


class Loss(NamedTuple):
    """Decisions with the same moves and the same values, for which the commonest one stands."""

    row: Row
    visits: float
    """How often any of them comes up."""

    @property
    def amount(self) -> float:
        return float(self.visits * self.row["cost"])


def worst_losses(rows: Sequence[Row]) -> list[Loss]:
    """Return the losses in a policy's rows, with the highest visits × cost first."""
    alike: dict[object, list[Row]] = {}
    for row in rows:
        key = row["chosen"], row["move"], round(row["value"], 9), round(row["cost"], 9)
        alike.setdefault(key, []).append(row)
    losses = [
        Loss(max(group, key=lambda row: row["visits"]), sum(row["visits"] for row in group))
        for group in alike.values()
    ]
    return sorted(losses, key=lambda loss: -loss.amount)


def _how_often(visits: float, position: Position) -> Words:
    """Say how often a decision comes up. In a turn that loops, it may do so more than once."""
    is_alone = position.players == 1
    if visits >= 0.02:
        times = Number(100 * visits, 0)
        if is_alone:
            return _("This comes up about {n} times in 100 games.", n=times)
        return _("This comes up about {n} times in 100 turns.", n=times)
    rarity = Number(float(f"{1 / max(visits, 1e-15):.2g}"), 0)
    if is_alone:
        return _("This comes up about once in {n} games.", n=rarity)
    return _("This comes up about once in {n} turns.", n=rarity)


def _card(loss: Loss, share: float, board: Child, lang: str, *, exact: bool) -> Element:
    position, cost = loss.row["position"], loss.row["cost"]
    moves = {move.id: move for move in position.moves}
    sentence = _(
        "It chooses “{chosen}”, but “{better}” is better by {cost}.",
        chosen=moves[loss.row["chosen"]],
        better=moves[loss.row["move"]],
        cost=points(cost) if position.goal == WIN else value_words(cost, position, exact=exact),
    )
    return el(
        "div.tb-card",
        el("b", _("{share} of all that it loses", share=Percent(share, 0))),
        board,
        display_of(position.game).dice_tray(position),
        el("p", sentence, " ", _how_often(loss.visits, position)),
        explorer_link(position, lang),
    )


def loss_cards(losses: Sequence[Loss], start: Position, lang: str, *, exact: bool) -> Child:
    """Draw the worst losses, each with as much of its position as tells it from the others."""
    worst, total = losses[:_MOST_CARDS], sum(loss.amount for loss in losses)
    boards = display_of(start.game).boards_to_compare([loss.row["position"] for loss in worst])
    return [
        _card(loss, loss.amount / total, board, lang, exact=exact)
        for loss, board in zip(worst, boards, strict=True)
    ]
