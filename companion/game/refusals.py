"""Which changes a match accepts. Replay forgives everything, so this is where mistakes are stopped."""

from collections.abc import Sequence

from companion.game import moves
from companion.game.log import Change, Event, before_entry, can_undo, latest_step, latest_undo, moves_of
from companion.game.match import Match
from companion.game.referee import Rule, judge
from companion.game.tiles import HAND, by_cell
from companion.problems import N_, Problem


def check_setup(setup: moves.Setup) -> None:
    _check_names(setup.players)
    if setup.box < HAND * len(setup.players):
        raise Problem(N_("There are too few tiles to deal six to each player."))


def check_event(setup: moves.Setup, events: Sequence[Event], event: Event) -> None:
    """Raises a `Problem` unless each change makes sense at its place in the match."""
    if event.redoes:
        if event.redoes != latest_undo(events):
            raise Problem(N_("There is nothing to redo."))
    elif event.undoes:
        if event.undoes != latest_step(events):
            raise Problem(N_("That choice is no longer on offer."))
    elif not event.changes and not can_undo(events):
        raise Problem(N_("There is nothing to undo."))
    for index, change in enumerate(event.changes):
        so_far = moves_of([*events, Event(event.changes[:index])] if index else events)
        place = change.entry or change.before
        if place not in dict(so_far) and (place or not change.move):
            raise Problem(N_("That turn is no longer on the score sheet."))
        # Undo passes over a remark, so one must not take the place of a move that counts.
        if (
            change.entry
            and isinstance(change.move, moves.Remark)
            and not isinstance(dict(so_far)[change.entry], moves.Remark)
        ):
            raise Problem(N_("That choice is no longer on offer."))
        if change.move:
            _check_move(before_entry(setup, so_far, place), change)


def _check_names(names: Sequence[str]) -> None:
    if not all(names):
        raise Problem(N_("A name needs 1 to 40 characters."))
    if len({name.casefold() for name in names}) < len(names):
        raise Problem(N_("Two players have the same name. Add an initial to one of them."))


def _check_move(match: Match, change: Change) -> None:
    move = change.move
    if isinstance(move, moves.TurnMove) and match.ending and not change.entry:
        raise Problem(N_("The game is over. Undo the last turn to play on."))
    if isinstance(move, moves.TurnMove) and move.player not in (None, *match.seats):
        raise Problem(N_("%(name)s is not in this game."), name=move.player)
    match move:
        case moves.Play():
            _check_play(match, move, is_new=not change.entry)
        case moves.Swap(count) if count > match.bag:
            raise Problem(N_("The bag holds too few tiles for that swap: %(count)s."), count=match.bag)
        case moves.Adjust(player) if player not in match.totals:
            raise Problem(N_("%(name)s is not in this game."), name=player)
        case moves.GiveTurn(player) if player not in match.seats:
            raise Problem(N_("%(name)s is not in this game."), name=player)
        case moves.Reseat(players):
            _check_names(players)
            returned = sum(held for name, held in match.hands.items() if name not in players)
            newcomers = len(set(players) - set(match.seats))
            if newcomers and match.bag + returned <= HAND * (newcomers - 1):
                raise Problem(N_("The bag has no tiles left for a new player."))


def _check_play(match: Match, move: moves.Play, is_new: bool) -> None:
    play = by_cell(move.tiles)
    if (not play and move.points is None) or len(play) < len(move.tiles):
        raise Problem(N_("A play needs at least one tile, each in a cell of its own."))
    verdict = judge(match.board, play, match.rules)
    if Rule.OCCUPIED in verdict.rules:
        raise Problem(N_("That cell already holds a tile."))
    # A corrected play may turn out to be illegal. Its tiles are long since on the table, so it stands, marked.
    if is_new and not verdict.legal and not move.overruled:
        raise Problem(N_("That play is against the rules. Take it back, or overrule the referee."))
