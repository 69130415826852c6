"""A game as a text file that a person can read and type.

docs/teachers/games.md gives the format.
"""

import re

from tasban.engine import games
from tasban.engine.play.bots import bot
from tasban.engine.play.match import Match, Player
from tasban.engine.position import ROLL, Move, Position
from tasban.text import InputError, _, normalise, quoted
from tasban.text.files import decode, refuse_if_over

FORMAT = 1
MOST_MEGABYTES = 1
MOST_LINES = 20_000
MOST_NAME = 40


def clean_name(name: str) -> str:
    """Return a player's name as one printable line of limited length."""
    # The zero-width non-joiner is part of Persian spelling.
    printable = "".join(c if c.isprintable() or c == "\u200c" else " " for c in name)
    return " ".join(printable.split())[:MOST_NAME]


def write(match: Match) -> str:
    """Return the record of a game so far."""
    start = match.start
    lines = [f"tasban record {FORMAT}", f"start: {start}"]
    for seat, (name, kind) in enumerate(match.players, start=1):
        if name:
            lines.append(f"player {seat}: {clean_name(name)}")
        if kind:
            lines.append(f"bot {seat}: {kind}")
    if match.seed is not None:
        lines.append(f"seed: {match.seed}")
    turn, turn_is_new = 0, True
    for at, (before, action, step) in enumerate(match.played, start=1):
        if turn_is_new:
            turn += 1
            lines += ["", f"# turn {turn}, player {before.seat}"]
        if not isinstance(action, Move):
            lines.append("roll " + start.game.write_throw(before.cup, action))
        else:
            is_implied_by_its_throw = action == ROLL and action.rolls and at < len(match.played)
            if not is_implied_by_its_throw:
                lines.append(action.id)
        turn_is_new = bool(step.ending)
    return "\n".join(lines) + "\n"


def _check_version(line: str) -> None:
    """Raise an InputError unless a line is the header of a record that we can read."""
    header = re.fullmatch(r"tasbanrecord:?v?(\d{1,9})", normalise(line.partition("#")[0]), re.ASCII)
    version = int(header[1]) if header else 0
    if not version:
        raise InputError(
            _("a record starts with the line {line}.", line=f'"tasban record {FORMAT}"')
        )
    if version > FORMAT:
        raise InputError(
            _(
                "this record is from a newer Tasban (format {n}). Update Tasban to open it.",
                n=version,
            )
        )


def _start(line: str, near: Position | None) -> Match:
    """Return a match that has not begun, from the line with its first position."""
    key, _colon, notation = line.partition(":")
    if normalise(key) != "start":
        raise InputError(
            _("the first position comes next, such as {line}.", line='"start: game=tasban"')
        )
    start = games.read_near(notation, near) if near else games.position(notation)
    return Match(start, (Player(),) * start.players)


def _take_heading(match: Match, line: str) -> bool:
    """Take a player, a bot or the seed from a line, and return whether it held one."""
    key, _colon, name = line.partition(":")
    value = name.partition("#")[0]
    if seated := re.fullmatch(r"(player|bot)(\d{1,3})", normalise(key), re.ASCII):
        players, seat = list(match.players), int(seated[2])
        if not 1 <= seat <= len(players):
            raise InputError(_("this game has no player {n}.", n=seat))
        if seated[1] == "bot":
            bot(normalise(value), None)  # It refuses a name that no bot has.
            players[seat - 1] = players[seat - 1]._replace(bot=normalise(value))
        else:
            players[seat - 1] = players[seat - 1]._replace(name=clean_name(name))
        match.players = tuple(players)
    elif normalise(key) == "seed":
        match.seed = read_seed(value)
    else:
        return False
    return True


def read_seed(typed: str) -> int:
    """Return the seed that somebody typed, in any digits, or raise an InputError."""
    if not re.fullmatch(r"\d{1,18}", normalise(typed), re.ASCII):
        raise InputError(
            _(
                "The seed {value} is not a whole number of up to 18 digits.",
                value=quoted(typed.strip()),
            )
        )
    return int(normalise(typed))


def _take_action(match: Match, line: str) -> None:
    """Play the move or the throw that a line holds."""
    text = normalise(line.partition("#")[0])
    game = match.start.game

    def is_typed(name: str | None) -> bool:
        """Return whether the line names this id, allowing "keep W" for keep:W."""
        plain = normalise((name or "").partition("#")[0]).replace(":", "")
        return name is not None and plain == text.replace(":", "")

    legal = match.position.moves
    moves = [move for move in legal if move.id == line.strip()]
    if not moves:
        moves = [move for move in legal if is_typed(move.id) or is_typed(move.alias)]
    # Faces alone, or "roll" and then faces. After "roll", a bad face still counts as a throw.
    face = f"0-9{re.escape(game.symbols.lower())}"
    thrown = re.fullmatch(f"(?:roll[:=]?)?([{face}][{face},.-]*)|roll[:=]?([0-9][^:]*)", text)
    if thrown and not moves:
        if ROLL in legal:
            match.play(ROLL)
        if not match.position.decider:
            match.play(game.read_throw(match.position.cup, thrown[1] or thrown[2]))
            return
    ending = match.played[-1].step.ending if match.played else None
    # The rules skip a choice of one, but people still write down which tile they took.
    if moves or not (ending and is_typed(ending.event.id)):
        match.play(moves[0] if moves else line.strip())


def read(content: bytes, near: Position | None = None) -> Match:
    """Read a record, or raise an InputError that names the bad line.

    If the record names the game of `near`, it is that game, even one that was since defined again.
    """
    refuse_if_over(content, MOST_MEGABYTES)
    numbered = enumerate(decode(content).split("\n"), start=1)
    lines = [(number, line) for number, line in numbered if normalise(line)[:1] not in ("", "#")]
    if len(lines) > MOST_LINES:
        raise InputError(_("The record has more than the limit of {n} lines.", n=MOST_LINES))
    after_the_last = lines[-1][0] + 1 if lines else 1
    while len(lines) < 2:  # A missing header is refused as a blank one.
        lines.append((after_the_last, ""))
    number = 0
    try:
        number, line = lines[0]
        _check_version(line)
        number, line = lines[1]
        match = _start(line, near)
        for number, line in lines[2:]:  # noqa: B007
            if match.played or not _take_heading(match, line):
                _take_action(match, line)
    except InputError as error:
        raise InputError(_("Line {n}: {trouble}", n=number, trouble=error.words)) from None
    return match
