"""Any position, put to the room's vote."""

from collections import Counter

from tasban import games
from tasban.advice import advise
from tasban.classroom.store import RoomState, Store
from tasban.games.protocol import Move, Position
from tasban.lessons.room import Entry, Room
from tasban.lessons.step import tally
from tasban.text import Child, InputError, _, el
from tasban.ui.choices import choices
from tasban.ui.page import Page
from tasban.ui.table import table
from tasban.ui.verdict import verdict


def begin(store: Store, position: Position) -> None:
    room = store.open_room()
    if room is None:
        raise InputError(_("Start a room first."))
    if len(advise(position).options) < 2:
        raise InputError(_("A vote needs a position with a choice to make."))
    store.change(room.id, vote=str(position), votes=room.votes + 1, explorers=False, paused=False)


def _shown(state: RoomState, answers: Child) -> Child:
    position = games.position(state.vote)
    game = position.game
    revealed = state.vote_step in state.revealed
    return el(
        "div.tb-split",
        table(position, None, game.seat_name),
        el(
            "div.tb-column",
            el("h2", _("Vote: {question}", question=game.question(position))),
            el("p", _("Goal"), ": ", game.goal_words(position.goal)),
            answers,
            revealed and el("p.tb-verdict", verdict(advise(position), game.seat_name)),
        ),
        data_key=state.vote_step,
    )


def ballot(page: Page, room: Room, state: RoomState) -> Child:
    position, step = games.position(state.vote), state.vote_step
    cast = [m for entry in room.entries(step) for m in position.moves if m.id == entry.data["move"]]

    def choose(move: Move) -> None:
        room.record(Entry(step, step, {"move": move.id}))

    if cast or step in state.revealed:
        return _shown(
            state,
            [el("p.tb-verdict", _("Your vote: {move}", move=move), role="status") for move in cast],
        )
    return _shown(state, choices(page, position, None, choose, name=step))


def count(store: Store, state: RoomState) -> Child:
    moves = games.position(state.vote).moves
    votes = Counter(entry.data["move"] for entry in store.entries(state.id, state.vote_step))
    shown = {move: votes[move.id] for move in moves if votes[move.id] or len(moves) < 7}
    return _shown(state, state.vote_step in state.revealed and tally(shown, lambda move: move))
