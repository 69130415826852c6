"""Putting a position to the room's vote, and drawing the vote on the phones and the wall."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tasban.app.classroom.state import RoomState
from tasban.app.classroom.store import Store
from tasban.engine import games
from tasban.engine.advice import advise
from tasban.engine.payoff import payoff
from tasban.engine.position import Move, Position
from tasban.lessons.entries import Entry, Vote
from tasban.lessons.room import Room
from tasban.lessons.steps.step import tally, values
from tasban.text import InputError, _
from tasban.ui.charts.payoff_picture import still
from tasban.ui.games.display import display_of
from tasban.ui.markup import Child, el
from tasban.ui.parts.board import table
from tasban.ui.parts.choices import OnDice, choices
from tasban.ui.parts.picking import is_picking_dice
from tasban.ui.parts.verdict import verdict
from tasban.ui.screen import Notice, Screen

_MOST_LISTED = 6


def begin(store: Store, position: Position) -> Notice:
    """Open a vote, or raise an InputError if no room is open or there is no choice to make."""
    room = store.open_room()
    if room is None:
        raise InputError(_("Start a room first."))
    if len(advise(position).options) < 2:
        raise InputError(_("A vote needs a position with a choice to make."))
    # Asking again must not throw away the votes so far.
    if room.vote != str(position) or room.vote_step in room.revealed:
        store.change(room.id, vote=str(position), votes=room.votes + 1, paused=False)
    return Notice(_("The vote is on the wall and on the phones."))


def entry(state: RoomState, move: Move, pupil: int) -> Entry:
    """Return a pupil's vote. Its id is the vote's name, so a pupil can cast only one."""
    return Entry(state.vote_step, state.vote_step, state.vote, state.lang, Vote(move.id), pupil)


def notations(store: Store, state: RoomState) -> Iterator[str]:
    """Yield the position of each vote that the room has held."""
    for number in range(1, state.votes + 1):
        if entries := store.entries(state.id, replace(state, votes=number).vote_step):
            yield entries[0].question


def unreadable(notation: str) -> Child:
    """Return a notice if a vote's game has since been changed or removed, and otherwise None."""
    try:
        games.position(notation)
    except InputError as error:
        return el("p.tb-verdict", _("This vote's game can no longer be read."), " ", error.words)
    return None


def _question(position: Position) -> Child:
    """Draw what is being voted on, and the goal that the moves are judged by."""
    game = position.game
    return [
        el("h2", _("Vote: {question}", question=display_of(game).question(position))),
        el("p", _("Goal"), ": ", display_of(game).goal_words(position.goal)),
    ]


def _reason(position: Position, lang: str) -> Child:
    """Draw which move is best, and why."""
    advice, names = advise(position), position.game.seat_name
    picture = payoff(advice)
    estimated = _("Estimated chances to win, if everyone plays well.")
    return [
        el("div", still(picture, names, lang)) if picture else None,
        el(
            "div.tb-column",
            el("p.tb-verdict", verdict(advice, names)),
            not advice.exact and el("p.tb-small", estimated),
        ),
    ]


def _vote_page(state: RoomState, answers: Child, lang: str, taps: OnDice | None = None) -> Child:
    """Draw the board, the question and `answers`, and the best move once it is revealed."""
    position = games.position(state.vote)
    board = table(position, (), position.game.seat_name, on_dice=taps)
    columns: list[Child] = [board, [_question(position), answers]]
    if state.vote_step in state.revealed:
        columns = [[_question(position), answers, board], _reason(position, lang)]
    return el(
        "div.tb-split",
        (el("div.tb-column", column) for column in columns),
        data_key=state.vote_step,
    )


def ballot(screen: Screen, room: Room, state: RoomState) -> Child:
    """Draw the open vote for a pupil: the moves to choose from, or the vote that they cast."""
    if trouble := unreadable(state.vote):
        return trouble
    position, step = games.position(state.vote), state.vote_step
    voted = [vote.move for vote in values(room.entries(step), Vote)]
    cast = [move for move in position.moves if move.id in voted]

    def choose(move: Move) -> None:
        room.record(entry(state, move, room.pupil))

    if cast or step in state.revealed:
        return _vote_page(
            state,
            [el("p.tb-verdict", _("Your vote: {move}", move=move), role="status") for move in cast],
            screen.lang,
        )
    taps = OnDice(screen, choose) if is_picking_dice(position) else None
    return _vote_page(state, choices(screen, position, None, choose, name=step), screen.lang, taps)


def _vote_tally(position: Position, entries: Sequence[Entry]) -> Child:
    """Draw the votes for each move. Among many moves, those without a vote are left out."""
    moves, votes = position.moves, Counter(vote.move for vote in values(entries, Vote))
    shown = {move: votes[move.id] for move in moves if votes[move.id] or len(moves) <= _MOST_LISTED}
    return tally(shown, lambda move: move)


def _move_list(position: Position) -> Child:
    """List the moves, if they are few enough."""
    moves = position.moves
    return len(moves) <= _MOST_LISTED and el("ul", (el("li", move) for move in moves))


def on_wall(store: Store, state: RoomState, lang: str) -> Child:
    """Return the wall's blocks for the open vote. The tally is shown only once it is revealed."""
    if trouble := unreadable(state.vote):
        return trouble
    position = games.position(state.vote)
    question = el("div", _question(position))
    board = el("div", table(position, (), position.game.seat_name))
    if state.vote_step not in state.revealed:
        return [question, _move_list(position), board]
    votes = _vote_tally(position, store.entries(state.id, state.vote_step))
    return [question, votes, _reason(position, lang), board]


def results(store: Store, state: RoomState, lang: str) -> Iterator[Child]:
    """Draw every vote that the room has held."""
    for number in range(1, state.votes + 1):
        step = replace(state, votes=number).vote_step
        if not (entries := store.entries(state.id, step)):
            continue
        if (notation := entries[0].question) and not unreadable(notation):
            held = replace(state, vote=notation, votes=number, revealed=(step,))
            yield _vote_page(held, _vote_tally(games.position(notation), entries), lang)
        else:  # Format 1 kept the position of a room's last vote only.
            yield tally(Counter(str(entry.value) for entry in entries), str)
