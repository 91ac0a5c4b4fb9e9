"""The sentences that open a swap answer: what to do, the trade, and when to do otherwise."""

from fractions import Fraction

from exactodds.decisions.verdict import Verdict, is_chance
from exactodds.games.model import KEEP
from exactodds.games.setup import set_up
from exactodds.reports import phrases
from exactodds.reports.model import Figure
from exactodds.swap import wording
from exactodds.swap.chances import Alternative, ShownFigure, alternatives
from exactodds.swap.dangers import is_a_danger
from exactodds.swap.subject import option_title
from exactodds.swap.trades import Swap, Trade
from exactodds.swap.wording import amount, one, worth
from exactodds.text import words


def sentences(verdict: Verdict, swap: Swap) -> list[str]:
    game, chances = swap.game, swap.chances
    is_hopeless = chances.is_whole and not any(chances.at_least[1].values())
    count = one(game, game.main_count.name)
    hopeless = [f"This attack cannot score {count}, with or without a swap."]
    return [
        *(hopeless if is_hopeless and not swap.aim.need else []),
        _verdict(verdict, swap),
        *wording.doubt(swap, swap.look_at),
        *(_trade(swap, trade, with_break_even=not is_chance(verdict)) for trade in swap.trades),
        *([] if is_hopeless else _other_needs(verdict, swap)),
    ]


def _verdict(verdict: Verdict, swap: Swap) -> str:
    game, advice, scores = swap.game, verdict.advice, verdict.scores
    ties = [option_title(game, name) for name in verdict.best if name != advice]
    if swap.aim.need and not any(scores.values()):
        return f"No option can get {game.main_count.counted(swap.aim.need)} with this pool."
    if safer := _safer(verdict, swap):
        return _to_avoid(verdict, swap, *safer)
    if advice == KEEP and ties:
        return f"Keep your dice, or swap in {words.listing(ties, 'or')}: they tie for this goal."
    if advice == KEEP:
        rival = best_swap(verdict)
        title = option_title(game, rival)
        named = f"the best swap, {title}" if len(scores) > 2 else title
        return f"Keep your dice: with {named}, {_change(verdict, swap, rival)}."
    opening = words.capital(_action(swap, advice))
    if scores[advice] > scores[KEEP]:
        same = "".join(f" {title} does as well." for title in ties)
        return f"{opening}: {_change(verdict, swap, advice)}.{same}"
    free = [t for t in swap.trades if t.is_free and t.die.name in advice.split("+")]
    if not free:
        return f"{opening}: it ties here, and is never worse."
    return f"{opening}: it ties for this goal, and its effect comes free."


def best_swap(verdict: Verdict) -> str:
    return max((name for name in verdict.scores if name != KEEP), key=verdict.scores.__getitem__)


def _action(swap: Swap, option: str) -> str:
    """`keep your dice`, or `swap in Readiness for a red die`."""
    if option == KEEP:
        return "keep your dice"
    action = f"swap in {option_title(swap.game, option)}"
    # In a sequence the dice are stand-ins, one for each attack, under names that no player uses.
    if swap.own_settings:
        return action
    replaced = (str(swap.game.dice[name].replaces) for name in option.split("+"))
    return f"{action} for {words.listing(map(wording.a_die, replaced))}"


def _safer(verdict: Verdict, swap: Swap) -> tuple[str, ShownFigure] | None:
    """An option that ties with the advice and runs less of some danger; and that danger."""
    settings = {**swap.settings, **dict(swap.rolls)}
    tied = [name for name in swap.preferred if name in verdict.best]
    for figure in () if swap.own_settings else swap.chances.shown:
        safest = min(tied, key=figure.means.__getitem__)
        is_lower = figure.is_chance and figure.means[safest] < figure.means[verdict.advice]
        if is_lower and is_a_danger(set_up(swap.game, settings), swap.pool, figure.title):
            return safest, figure
    return None


def _to_avoid(verdict: Verdict, swap: Swap, safer: str, danger: ShownFigure) -> str:
    advice = verdict.advice
    falls = _from_to(danger.means[advice], danger.means[safer])
    effect = " for its effect" if safer == KEEP else ""
    gain = "" if KEEP in verdict.best else f" With either, {_change(verdict, swap, advice)}."
    return (
        f"To avoid {danger.title}, {_action(swap, safer)}: the chance of {danger.title} falls "
        f"{falls}. Otherwise {_action(swap, advice)}{effect}: they tie for this goal.{gain}"
    )


def _change(verdict: Verdict, swap: Swap, option: str) -> str:
    """What taking an option does to the goal, against keeping."""
    before, after = verdict.scores[KEEP], verdict.scores[option]
    moves, gap = "rises" if after > before else "falls", abs(after - before)
    if is_chance(verdict):
        event = wording.event(swap) or words.quote(swap.goal)
        return f"the chance of {event} {moves} {_from_to(before, after)}"
    unit = unit_of(swap)
    if unit is None:
        return f"{words.quote(swap.goal)} {moves} by {phrases.gap(gap, is_chance=False)}"
    side = "better" if after > before else "worse"
    return f"on balance you are {worth(swap.game, gap, unit)} {side} off"


def unit_of(swap: Swap) -> str | None:
    """The result of which one is worth 1 in the goal, so that a gain can be said in it."""
    ones = [name for name, weight in swap.aim.weights.items() if weight == 1]
    return swap.game.priced_in if swap.game.priced_in in ones else next(iter(ones), None)


def _from_to(before: Fraction, after: Fraction) -> str:
    return f"from {Figure(before, 'chance')} to {Figure(after, 'chance')}"


def _trade(swap: Swap, trade: Trade, *, with_break_even: bool) -> str:
    game, die, effect = swap.game, trade.die, str(trade.die.effect)
    title, in_words = (
        option_title(game, die.name),
        amount if game.priced_in in game.labels else worth,
    )
    price = in_words(game, abs(trade.cost), game.priced_in)
    if trade.cost:
        costs = f"{'costs' if trade.cost > 0 else 'adds'} {price}"
    else:
        costs = f"costs no {wording.priced(game)}"
    besides = [
        f"{'adds' if change > 0 else 'removes'} {amount(game, abs(change), name)}"
        for name, change in trade.side_effects.items()
    ]
    also = f" It also {words.listing(besides)}." if besides else ""
    if trade.gain < 0:
        return f"{title} {costs}, and removes {amount(game, -trade.gain, effect)}.{also}"
    if trade.break_even is None:
        return wording.pointless(game, die, swap.settings, trade.needs, costs) + also
    if trade.chance is None:
        gives = f"adds {amount(game, trade.gain, effect)} on average"
    else:
        gives = f"gives {one(game, effect)} {phrases.often(trade.chance)}"
    # Else "adds 1 damage" would seem to contradict a break-even above 0.
    is_included = trade.cost and effect != game.priced_in and effect in game.reads(game.priced_in)
    sentence = f"{title} {gives}, and {costs}{' with that included' if is_included else ''}."
    if with_break_even and trade.break_even > 0:
        sentence += (
            f" {'On its own, it' if len(swap.trades) > 1 else 'It'} pays if {one(game, effect)} "
            f"is worth more than {worth(game, trade.break_even, trade.unit)}"
            f"{', on top of what the goal gets from it' if trade.is_extra else ''}"
            f"{wording.AS_FOR_THE_GOAL if swap.chances.has_choices else ''}."
        )
    return sentence + also


def _other_needs(verdict: Verdict, swap: Swap) -> list[str]:
    """When a player who needs so many of the main count should not follow the verdict."""
    choice = verdict.advice
    if choice == KEEP:
        # In a tie the player may well swap, and should know when not to.
        choice = next((name for name in verdict.best if name != KEEP), KEEP)
    found = alternatives(swap.chances, choice, swap.preferred)
    if found or choice == KEEP or not swap.chances.is_whole:
        return [_alternative(swap, choice, each) for each in found]
    many = swap.game.main_count.many
    return [f"Keeping your dice gives no better chance of reaching any total of {many}."]


def _alternative(swap: Swap, choice: str, alternative: Alternative) -> str:
    game, chances, (option, needs) = swap.game, swap.chances, alternative
    most = max(chances.at_least) if chances.reaches_the_top else None
    taken, chosen = option.split("+"), choice.split("+")
    if option == KEEP:
        action = "Keep your dice"
    elif set(taken) < set(chosen):
        kept = words.listing(str(game.dice[name].replaces) for name in chosen if name not in taken)
        action = f"Keep your {words.kind_of(kept, 'dice')}, and swap in only "
        action += f"{option_title(game, option)},"
    else:
        action = f"Swap in {option_title(game, option)}"
    example = needs[0]
    better, worse = (Figure(chances.at_least[example][name], "chance") for name in (option, choice))
    rival = "your own dice" if choice == KEEP else option_title(game, choice)
    return (
        f"{action} if all that matters is getting {wording.needing(game, needs, most)}: the chance "
        f"of at least {example:,} is {better}, against {worse} with {rival}."
    )
