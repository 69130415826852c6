"""Any position, put to the room's vote."""

from collections import Counter

from tasban import games
from tasban.advice import advise
from tasban.classroom.store import RoomState, Store
from tasban.games.protocol import Move, Position
from tasban.lessons.entries import Entry, Vote
from tasban.lessons.room import Room
from tasban.lessons.steps.step import tally, values
from tasban.text import Child, InputError, _, el
from tasban.views.board import table
from tasban.views.choices import choices
from tasban.views.screen import Screen
from tasban.views.verdict import verdict


def begin(store: Store, position: Position) -> None:
    room = store.open_room()
    if room is None:
        raise InputError(_("Start a room first."))
    if len(advise(position).options) < 2:
        raise InputError(_("A vote needs a position with a choice to make."))
    if room.vote == str(position) and room.vote_step not in room.revealed:
        return  # Asking again must not throw away the votes so far.
    store.change(room.id, vote=str(position), votes=room.votes + 1, explorers=False, paused=False)


def entry(state: RoomState, move: Move, pupil: int) -> Entry:
    """Named after the vote, so that a pupil has one."""
    return Entry(state.vote_step, state.vote_step, state.vote, state.lang, Vote(move.id), pupil)


def _shown(state: RoomState, answers: Child) -> Child:
    position = games.position(state.vote)
    game = position.game
    revealed = state.vote_step in state.revealed
    return el(
        "div.tb-split",
        table(position, (), game.seat_name),
        el(
            "div.tb-column",
            el("h2", _("Vote: {question}", question=game.question(position))),
            el("p", _("Goal"), ": ", game.goal_words(position.goal)),
            answers,
            revealed and el("p.tb-verdict", verdict(advise(position), game.seat_name)),
        ),
        data_key=state.vote_step,
    )


def ballot(screen: Screen, room: Room, state: RoomState) -> Child:
    position, step = games.position(state.vote), state.vote_step
    cast = [
        m for vote in values(room.entries(step), Vote) for m in position.moves if m.id == vote.move
    ]

    def choose(move: Move) -> None:
        room.record(entry(state, move, room.pupil))

    if cast or step in state.revealed:
        return _shown(
            state,
            [el("p.tb-verdict", _("Your vote: {move}", move=move), role="status") for move in cast],
        )
    return _shown(state, choices(screen, position, None, choose, name=step))


def count(store: Store, state: RoomState) -> Child:
    moves = games.position(state.vote).moves
    votes = Counter(vote.move for vote in values(store.entries(state.id, state.vote_step), Vote))
    shown = {move: votes[move.id] for move in moves if votes[move.id] or len(moves) < 7}
    return _shown(state, state.vote_step in state.revealed and tally(shown, lambda move: move))
