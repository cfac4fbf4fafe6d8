"""The one owner of a game in progress. The page, the command line and the benchmarks all go through it."""

from contextlib import suppress
from dataclasses import replace

from companion.game.tiles import FULL_BOX, HAND, Cell, Tile
from companion.problems import N_, Problem, Unread
from companion.scorekeeper import drafts, evidence, late_photos
from companion.scorekeeper.acting import perform
from companion.scorekeeper.actions import Action, Pick
from companion.scorekeeper.eyes import Eyes
from companion.scorekeeper.prompting import prompt_for
from companion.scorekeeper.prompts import Prompt
from companion.scorekeeper.sheet import Draft, Sheet
from companion.scorekeeper.table_camera import FrameReading, TableCamera
from companion.vision.deck import Deck
from companion.vision.known import Known
from companion.vision.live.frames import Frame
from companion.vision.photo import Photo
from companion.vision.reading import Reading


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
        return evidence.known(self.sheet)

    def photo(self, photo: Photo, taken: float | None = None, now: float | None = None) -> Reading:
        """Raises `Unread` if it shows no board. Given `now`, a photo that comes late is put in its place."""
        sheet, eyes = self.sheet, self._seeing
        sheet.time = taken
        if late_photos.is_late(sheet, now):
            then = sheet.before(late_photos.turn_after(sheet))
            reading = eyes.read(photo, Known(then.board, then.rules, then.spares))
            if late_photos.put_in_order(sheet, reading):
                return reading
        try:
            reading = self._read(photo, self.known)
        except Unread:
            evidence.take_unread_photo(sheet)
            raise
        before = self._table
        evidence.take_photo(sheet, reading, eyes.keep(photo, reading, sheet.match.board))
        eyes.learn(photo, reading.outlines, before, self._table)
        self._finish_deck()
        return reading

    def frame(self, frame: Frame) -> FrameReading | None:
        """Most frames are only checked for movement, and give nothing."""
        self.camera.watcher.countdown = self.sheet.pending.hands_free.countdown
        return self.read_table(frame.time) if self.camera.is_due(frame) else None

    def read_table(self, time: float) -> FrameReading:
        """The second half of `frame`, for a host that loads the sheet only once the camera says that it is due."""
        sheet, eyes, camera = self.sheet, self._seeing, self.camera
        seen, sheet.time = camera.read(self.known, self._read), time
        # Before the opening, tiles that are taken away leave no board to read.
        reading = seen.reading or (None if sheet.match.board else Reading())
        if reading and evidence.is_news(sheet, reading, seen.final):
            name, before = eyes.keep(seen.photo, reading, sheet.match.board), self._table
            pauses = tuple(tuple(sorted(pause.new)) for pause in camera.watcher.pauses())
            draft = Draft(reading, name, watched=True, provisional=not seen.final, pauses=pauses, taken=time)
            evidence.take_frame(sheet, replace(draft, gap="away") if camera.was_away else draft)
            eyes.learn(seen.photo, reading.outlines, before, self._table)
            self._finish_deck()
        camera.was_away &= not reading or (bool(reading.gone) and not seen.final)
        return seen

    def act(self, action: Action, time: float | None = None) -> None:
        sheet, before, draft = self.sheet, self._table, self.sheet.pending.draft
        sheet.time = time
        perform(sheet, action)
        if not self.eyes:
            return
        if isinstance(action, Pick) and action.action == "choose" and action.index and draft:
            self.eyes.move_outlines(draft.photo, draft.reading.rivals[action.index - 1].outlines)
            before = {}
        self.eyes.learn_again(sheet.latest_photo or (draft.photo if draft else None), before, self._table)
        self._finish_deck()

    def change_deck(self, deck: Deck) -> None:
        """The score stays. The board's tiles become guesses, which the last photo or the next renames."""
        sheet, pending = self.sheet, self.sheet.pending
        self.eyes = eyes = self.eyes or Eyes(deck)
        drafts.drop_waiting(sheet, {})
        eyes.deck, pending.notice = deck, "deck_changed"
        pending.guessed, pending.vouched_for, pending.contradicted = tuple(sheet.match.board), (), ()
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
        draft = self.sheet.pending.draft
        return self.sheet.match.board | (draft.play if draft else {})

    def _read(self, photo: Photo, known: Known) -> Reading:
        """A deck that is recognised brings its own count of the box."""
        eyes, setup = self._seeing, self.sheet.setup
        own, reading = eyes.deck, eyes.read(photo, known)
        if eyes.deck is not own and setup.box == FULL_BOX and eyes.deck.legend.box >= HAND * len(setup.players):
            self.sheet.set_up(replace(setup, box=eyes.deck.legend.box))
        return reading

    def _finish_deck(self) -> None:
        if self.eyes and self.sheet.is_over and not self.sheet.match.needs_confirming:
            self.eyes.finish()
