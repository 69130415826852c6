"""Best play as a table, with a row for each decision, and where a strategy falls short of it."""

from collections.abc import Generator, Iterable, Mapping
from fractions import Fraction
from functools import cache
from typing import TYPE_CHECKING, Any

from tasban.engine.advice import advise
from tasban.engine.equations import NO_WAIT, PATIENT
from tasban.engine.following import Turn, with_progress
from tasban.engine.play.bots import Strategy
from tasban.engine.position import Move, Position, Transition
from tasban.engine.solver import TIE, Solver
from tasban.text import InputError, Listing, _, quoted

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

Row = dict[str, Any]
COLUMNS = ("position", "move", "value", "margin", "chosen", "cost", "visits")


class Policy(list[Row]):
    """A list of plain dicts, with one for each decision. `policy` makes one.

    `pandas.DataFrame` takes it as it is, and in a notebook it shows itself as a table.

    Attributes:
        position: Where the turn starts.
        exact: Whether the values are solved, and not estimated.

    Example:
        >>> rows = policy("game=tasban&held=555&left=2&goal=alike:4")
        >>> [(row["alike"], row["left"], row["move"], row["value"]) for row in rows]
        [(3, 2, 'roll', Fraction(11, 36)), (4, 1, 'fire', Fraction(1, 1))]
    """

    def __init__(self, position: Position, *, exact: bool) -> None:
        super().__init__()
        self.position, self.exact = position, exact

    @property
    def fields(self) -> list[str]:
        """The names of the columns that describe a position."""
        names = dict.fromkeys(name for row in self for name in row)
        return [name for name in names if name not in COLUMNS]

    def check_fields(self, names: Iterable[str]) -> None:
        """Raise a ValueError that lists the fields, unless every name is one of them."""
        fields = self.fields
        for name in names:
            if fields and name not in fields:
                raise InputError(
                    _(
                        "There is no field {name}; use {allowed}.",
                        name=quoted(name),
                        allowed=Listing(fields, either=True),
                    )
                )

    def where(self, **fields: object) -> "Policy":
        """Return the rows whose fields have these values, or raise a ValueError if one is unknown.

        Example:
            >>> rows = policy("game=tasban&held=555&left=2&goal=alike:4")
            >>> [row["move"] for row in rows.where(alike=4)]
            ['fire']
        """
        self.check_fields(fields)
        rows = Policy(self.position, exact=self.exact)
        rows.extend(row for row in self if all(row.get(n) == v for n, v in fields.items()))
        return rows

    def figure(self, x: str, y: str | None = None, lang: str = "en") -> "Figure":
        """Return a map of the best move over one or two fields, as an ordinary plotly figure.

        Args:
            x: The field that runs across.
            y: The field that runs upwards, if any.
            lang: "en" or "fa".

        Raises:
            ValueError: If there is no such field. The message lists those that there are.
        """
        from tasban.widgets.figures import policy_figure  # The engine draws nothing itself.

        return policy_figure(self, x, y, lang)

    def _repr_html_(self) -> str:
        from tasban.ui.value_html import policy_html  # The engine draws nothing itself.

        return policy_html(self)


def fill(
    rows: Policy, strategy: Strategy | None, *, in_fractions: bool
) -> Generator[float, None, Turn | None]:
    """Work out the rows of an empty policy, yielding the share that is done as it goes.

    Return the turn that was followed, or None if the game is over.
    """
    advice = advise(rows.position)
    if rows.position.over:
        return None
    solver = advice.options[0].solver
    rater, gained = Rater(solver, advice.player, in_fractions=in_fractions), rows.position.gained
    numbers = []

    def add_row(here: Position, choices: Mapping[Move, Transition], chosen: Move | None) -> None:
        numbers.append(turn.numbers[here])
        if gained:  # The turn's own positions leave out what was gained.
            rows.append(rater.row(here.but(gained=gained), chosen))
        else:
            rows.append(rater.row(here, chosen, choices))

    turn = Turn(rows.position, solver, strategy, add_row)
    yield from (share**4 for share in turn.follow())
    if strategy:
        visits = turn.chain("score").visits(PATIENT if in_fractions else NO_WAIT)
        for row, number in zip(rows, numbers, strict=True):
            row["visits"] = visits[number]
    return turn


class Rater:
    """Makes the rows of one turn."""

    def __init__(self, solver: Solver[Any], seat: int, *, in_fractions: bool) -> None:
        self._solver, self._seat, self._in_fractions = solver, seat, in_fractions
        # Fractions are slow, and many decisions have moves that lead to the same place.
        self._fraction = cache(solver.fraction)

    def row(
        self,
        position: Position,
        chosen: Move | None = None,
        choices: Mapping[Move, Transition] | None = None,
    ) -> Row:
        """Return the row of a position with two moves or more. Its `choices` save time if given."""
        choices, solver, seat = choices or position.choices(), self._solver, self._seat
        rounded = {move: solver.value_after(step, seat) for move, step in choices.items()}
        best, second, *_rest = solver.ranking(position, rounded)

        def value(move: Move) -> Fraction | float:
            exact = self._fraction(choices[move], seat) if self._in_fractions else None
            return rounded[move] if exact is None else exact

        top = value(best)
        row: Row = {"position": position, **_renamed(position.game.state_fields(position))}
        row |= {"move": best.id, "value": top, "margin": _gap(top, value(second))}
        if chosen is not None:
            row |= {"chosen": chosen.id, "cost": _gap(top, value(chosen))}
        return row


def _gap(best: Fraction | float, other: Fraction | float) -> Fraction | float:
    """Return how much worse one value is. Floats that differ only by rounding are equal."""
    gap = best - other if best >= other else other - best
    return 0.0 if isinstance(gap, float) and gap <= TIE * max(1, abs(float(best))) else gap


def _renamed(fields: Mapping[str, Any]) -> Row:
    """Put "state_" before any field of a state that is named like one of the other columns."""
    return {f"state_{name}" if name in COLUMNS else name: part for name, part in fields.items()}


def policy(position: str | Position, strategy: Strategy | None = None) -> Policy:
    """List the best move at every decision that the rest of a turn can reach.

    A game for one player is one turn. Each row is a plain dict with the `position`, the fields of
    its state, the id of the best `move`, its `value`, and its `margin` over the next best.

    With a strategy, the rows are the decisions that this strategy can reach. Each also has the
    move that it has `chosen`, what that `cost`, and the expected number of `visits`. The sum of
    visits × cost is all that the strategy loses against best play.

    Args:
        position: A position, or its notation.
        strategy: A function from a position to a move or its id.

    Returns:
        A `Policy`, which is a list of the rows. Numbers are fractions wherever an option's
        `fraction` is one, and else floats.

    Raises:
        ValueError: If the notation is bad; if the strategy fails, chooses a move that is not legal
            or never ends the turn; or if the turn has more than 500,000 positions.

    Example:
        >>> rows = policy("game=tasban&held=555&left=2&goal=alike:4", lambda here: "fire")
        >>> [(row["move"], row["chosen"], row["cost"], row["visits"]) for row in rows]
        [('roll', 'fire', Fraction(11, 36), Fraction(1, 1))]
    """
    advice = advise(position)
    rows = Policy(advice.position, exact=advice.exact)
    with_progress(fill(rows, strategy, in_fractions=True))
    return rows
