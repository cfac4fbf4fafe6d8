"""The one owner of a game in progress. The page, the command line and the benchmarks all go through it."""

from contextlib import suppress
from dataclasses import dataclass, replace

from companion.game import moves
from companion.game.tiles import FULL_BOX, HAND, Cell, Tile, by_cell
from companion.problems import N_, Problem, Unread
from companion.scorekeeper import drafts, latecomers, marks, readings
from companion.scorekeeper.actions import Action, Pick
from companion.scorekeeper.eyes import Eyes
from companion.scorekeeper.prompts import Prompt, prompt_for
from companion.scorekeeper.reducer import perform
from companion.scorekeeper.sheet import Draft, News, Sheet
from companion.scorekeeper.watching import sides
from companion.scorekeeper.watching.camera import TableCamera
from companion.vision.deck import Deck
from companion.vision.known import Known
from companion.vision.live.frames import Frame
from companion.vision.photo import Photo
from companion.vision.reading import Reading


@dataclass(frozen=True)
class Seen:
    """What a photo or a frame showed, and what came of it."""

    reading: Reading
    news: News
    final: bool = True


class Scorekeeper:
    """It works in memory. After a `Problem` other than `Unread`, throw it away and nothing has changed."""

    def __init__(self, sheet: Sheet, eyes: Eyes | None = None, camera: TableCamera | None = None) -> None:
        """With no `eyes`, the game is typed or tapped in."""
        self.sheet, self.eyes, self.camera = sheet, eyes, camera or TableCamera()

    @property
    def prompt(self) -> Prompt:
        return prompt_for(self.sheet)

    @property
    def deck(self) -> Deck:
        return self._seeing.deck

    @property
    def known(self) -> Known:
        return marks.known(self.sheet, self.sheet.match)

    def photo(self, photo: Photo, taken: float | None = None, now: float | None = None) -> Seen:
        """Raises `Unread` if it shows no board. Given `now`, a photo that comes late is put in its place."""
        sheet, eyes = self.sheet, self._seeing
        sheet.time = taken
        if latecomers.is_late(sheet, now):
            # An older photo must neither teach the deck nor change it.
            deck, then = eyes.deck, latecomers.board_then(sheet)
            reading, eyes.deck = eyes.read(photo, marks.known(sheet, then)), deck
            sheet.pending.news, seen = News(), self._draft(photo, reading)
            if not latecomers.take_photo(sheet, seen):
                eyes.move_outlines(seen.photo, ())
            return Seen(reading, sheet.pending.news)
        try:
            reading = self._read(photo, self.known)
        except Unread:
            readings.take_unread_photo(sheet)
            raise
        sheet.pending.news, before = News(), self._table
        readings.take_photo(sheet, self._draft(photo, reading))
        self._learn(photo, reading, before)
        return Seen(reading, sheet.pending.news)

    def frame(self, frame: Frame) -> Seen | None:
        """Most frames are only checked for movement, and give nothing."""
        return self.camera.follow(frame, self.sheet.pending.hands_free.countdown, self.read_table)

    def read_table(self, frame: Frame) -> Seen | None:
        """For a host that loads the sheet only once the camera says that it is due."""
        sheet, camera = self.sheet, self.camera
        sheet.time = frame.time
        is_late = latecomers.is_late(sheet, frame.time + camera.watcher.behind)
        if (is_late and latecomers.is_overtaken(sheet)) or not (seen := camera.read(frame, self.known, self._read)):
            return None
        reading, look, was_away = seen.reading, seen.look, camera.was_away
        camera.was_away &= bool(reading.gone) and not look.final
        is_told, camera.is_held_up = look.is_old and not camera.is_held_up, readings.is_busy(sheet)
        if is_told or camera.is_held_up or not readings.is_news(sheet, reading, look.final):
            return None
        sheet.pending.news, before = News(), self._table
        draft = replace(
            self._draft(seen.photo, reading),
            taken=frame.time if is_late else readings.as_newest(sheet, frame.time),
            watched=True,
            provisional=not look.final,
            gap="away" if was_away else None,
            pauses=tuple(tuple(sorted(pause.new)) for pause in camera.watcher.pauses()),
            hands=sides.hands(sheet.match, camera.bearings, by_cell(reading.play)),
        )
        readings.take_frame(sheet, draft, look.missed)
        self._learn(seen.photo, reading, before)
        return Seen(reading, sheet.pending.news, look.final)

    def act(self, action: Action, time: float | None = None, now: float | None = None) -> News:
        """Give `now` if its maker could not see the game as it is. A turn then goes where its time puts it."""
        sheet, before, draft = self.sheet, self._table, self.sheet.pending.draft
        sheet.time = time
        perform(sheet, action, now)
        if self.eyes:
            if isinstance(action, Pick) and action.index and draft:
                self.eyes.move_outlines(draft.photo, draft.reading.rivals[action.index - 1].outlines)
                before = {}
            self.eyes.learn_again(sheet.latest_photo or (draft.photo if draft else None), before, self._table)
            self._finish_deck()
        return sheet.pending.news

    def change_deck(self, deck: Deck) -> None:
        """The score stays. The board's tiles become guesses, which the last photo or the next renames."""
        sheet = self.sheet
        self.eyes = eyes = self.eyes or Eyes(deck)
        eyes.deck, sheet.pending.news = deck, News("deck_changed")
        drafts.drop_waiting(sheet, {})
        sheet.add(*[moves.Look(guessed=tuple(sheet.match.board))] * bool(sheet.match.board))
        with suppress(Problem):
            if sheet.match.board and (kept := eyes.kept(sheet.latest_photo)):
                photo, outlines = kept.opened()
                eyes.learn(photo, outlines, {}, sheet.match.board)
                reading = eyes.read(photo, self.known)
                drafts.rename(sheet, [*reading.regrouped, *reading.fixes])
                eyes.learn(photo, outlines, {}, sheet.match.board)

    @property
    def _seeing(self) -> Eyes:
        if not self.eyes:
            raise Problem(N_("This game has no camera yet. Choose its tiles under More, in “Put something right”."))
        return self.eyes

    @property
    def _table(self) -> dict[Cell, Tile]:
        return self.sheet.match.board | {at: tile for draft in self.sheet.waiting for at, tile in draft.play.items()}

    def _draft(self, photo: Photo, reading: Reading) -> Draft:
        name = self._seeing.keep(photo, reading, self.sheet.match.board)
        return Draft(reading, name, unnamed=self.deck.legend.learning, taken=self.sheet.time)

    def _learn(self, photo: Photo, reading: Reading, before: dict[Cell, Tile]) -> None:
        self._seeing.learn(photo, reading.outlines, before, self._table)
        self._finish_deck()

    def _read(self, photo: Photo, known: Known) -> Reading:
        """A deck that is recognised brings its own count of the box."""
        eyes, setup = self._seeing, self.sheet.setup
        own, reading = eyes.deck, eyes.read(photo, known)
        if eyes.deck is not own and setup.box == FULL_BOX and eyes.deck.legend.box >= HAND * len(setup.players):
            self.sheet.setup = replace(setup, box=eyes.deck.legend.box)
        return reading

    def _finish_deck(self) -> None:
        if self.eyes and self.sheet.is_over and not self.sheet.match.needs_confirming:
            self.eyes.finish()
