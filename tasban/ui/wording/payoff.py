"""A comparison of two moves in words: what is at risk, what may be gained, and what weighs more."""

from collections.abc import Callable

from tasban.engine import games
from tasban.engine.advice import Advice, Option, about_equal, distinct, is_chance, quick_advice
from tasban.engine.payoff import Block, Comparison, has_a_target
from tasban.engine.position import Names, Position
from tasban.text import InputError, Listing, Number, Percent, Signed, Words, _
from tasban.ui.games.display import Variant, display_of
from tasban.ui.markup import Child, el

# Two moves whose values differ by less than these are a near-tie.
_NEAR_CHANCE = 0.02
_NEAR_AMOUNT = 0.15


def block_name(block: Block) -> Words:
    """Return one short name for all the endings in a block."""
    events = sorted({end.event for end in block.endings}, key=lambda event: (event.order, event.id))
    if has_a_target(block.position) and len(events) > 1:
        return _("Goal reached") if next(iter(block.endings)).score else _("Goal missed")
    if shared_name := display_of(block.position.game).together(events):
        return shared_name
    names = [event.short or event for event in events]
    if len(names) > 2:
        return _("{first} … {last}", first=names[0], last=names[-1])
    return Listing(names, either=True)


def gain_number(payoff: Comparison, gain: float, *, signed: bool = True) -> Words:
    """Return a gain as a bare number: of percentage points, or of the game's own unit."""
    number = Signed if signed else Number
    if not is_chance(payoff.advice.position):
        return number(gain, 2)
    return number(100 * gain, 1 if abs(gain) > 0.001 else 2)


def _size(block: Block) -> Words:
    """Return the size of a block's gain or loss, with its unit."""
    size = abs(block.gain)
    if not is_chance(block.position):
        return display_of(block.position.game).amount(size)
    if size >= 0.1:
        places = 0
    elif size > 0.001:
        places = 1
    else:
        places = 2
    return _("{size} points", size=Number(100 * size, places, marked=True))


def _stake(block: Block) -> Words:
    """Return a block's name, with its chance and its size."""
    values = {"what": el("b", block_name(block)), "chance": Percent(block.chance, 0)}
    if block.decides_the_game and block.gain < 0:
        return _("{what} ({chance} of turns: the game is lost)", **values)
    if block.decides_the_game:
        return _("{what} ({chance} of turns: the game is won)", **values)
    if block.gain < 0:
        return _("{what} ({chance} of turns, {size} down)", size=_size(block), **values)
    return _("{what} ({chance}, {size} up)", size=_size(block), **values)


def _balance(payoff: Comparison, other: Words, *, is_close: bool) -> Words:
    """Say whether the gains or the losses weigh more."""
    values = {
        "other": other,
        "gains": gain_number(payoff, payoff.gains, signed=False),
        "losses": gain_number(payoff, payoff.losses, signed=False),
    }
    if is_close and payoff.advice.exact:
        return _(
            "Against “{other}”, gains of about {gains} and losses of {losses} nearly cancel.",
            **values,
        )
    if is_close:
        return _(
            "Against “{other}”, gains of about {gains} and losses of {losses} are too "
            "close for an estimate to be sure.",
            **values,
        )
    if payoff.gains > payoff.losses:
        return _("Against “{other}”, the gains weigh more: about {gains} to {losses}.", **values)
    return _("Against “{other}”, the losses weigh more: about {losses} to {gains}.", **values)


def _weighing(payoff: Comparison, names: Names) -> Child:
    """Say what the charted move risks and may gain against the other, and which weighs more.

    Return None if the two are about equal and there is nothing to weigh.
    """
    move, other = payoff.option.move.words_with(names), payoff.other.move.words_with(names)
    worst = min(payoff.blocks, key=lambda block: block.area)
    best = max(payoff.blocks, key=lambda block: block.area)
    weaker = max(payoff.option, payoff.other, key=payoff.advice.cost)
    is_close = about_equal(payoff.advice, weaker)
    is_certain = len(payoff.option.valued_endings) == 1
    if is_close and (is_certain or not (payoff.gains or payoff.losses)):
        return None
    if is_certain:
        size = _size(best)
        if best.gain > 0:
            return _("No die is thrown, and it beats “{other}” by {size}.", other=other, size=size)
        return _("No die is thrown after “{move}”, which is {size} worse.", move=move, size=size)
    loss, gain = _stake(worst), _stake(best)
    if not payoff.losses:
        return _(
            "“{move}” cannot end worse than “{other}”, and may bring {gain}.",
            move=move,
            other=other,
            gain=gain,
        )
    if not payoff.gains:
        return _(
            "“{move}” cannot end better than “{other}”, and risks {loss}.",
            move=move,
            other=other,
            loss=loss,
        )
    if payoff.gains > payoff.losses and not is_close:
        stakes = _("It risks {loss} for {gain}.", loss=loss, gain=gain)
    else:
        stakes = _("“{move}” risks {loss} for {gain}.", move=move, loss=loss, gain=gain)
    return [stakes, " ", _balance(payoff, other, is_close=is_close)]


def reason(payoff: Comparison, names: Names) -> Child:
    """Say what is at risk, what stands to be gained, and which weighs more.

    This follows a sentence that names the better move, and may call that move "it".
    """
    position = payoff.advice.position
    display = display_of(position.game)
    better, worse = sorted([payoff.option, payoff.other], key=payoff.advice.cost)
    weighing = _weighing(payoff, names)
    if remark := display.remark(position, better.move, names):
        return [remark, " ", weighing]
    if remark := display.remark(position, worse.move, names):
        return [weighing, " ", remark]
    return [weighing]


def turning_point(
    advice: Advice, advise: Callable[[Position], Advice]
) -> tuple[Variant, Option] | None:
    """In a near-tie, find one small change after which the other move is clearly the best.

    Return the change and that move's option there. `advise` judges the changed positions.
    """
    position = advice.position
    best, *others = distinct(advice)
    near = _NEAR_CHANCE if is_chance(position) else _NEAR_AMOUNT
    if not others or advice.cost(others[0]) > near:
        return None

    def favours_the_other(changed: Advice) -> bool:
        first, *rest = distinct(changed)
        return bool(rest) and not about_equal(changed, rest[0]) and first.move == others[0].move

    for variant in display_of(position.game).neighbours(position):
        try:
            there = games.position(str(variant.position))  # It refuses what cannot happen.
            # Each may be another table, so only a likely one is searched.
            if best.move not in there.moves or not favours_the_other(quick_advice(there)):
                continue
            if favours_the_other(changed := advise(there)):
                return Variant(variant.words, there), distinct(changed)[0]
        except InputError:
            continue
    return None
