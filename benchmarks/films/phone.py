"""A film's frames as the page's scripts send them: small glimpses, and a whole picture when one is asked for."""

from collections.abc import Iterator

from companion.scorekeeper.watching.watcher import Watcher
from companion.vision.live.frames import Frame
from datasets.light import as_jpeg
from datasets.videos import Film

# As in web/static/js/frames.js.
SHRINK, QUALITY = 5, 85
KEEPING, WHOLE_EVERY, FAR_BEHIND = 0.4, 1.2, 5


def frame_at(film: Film, time: float, is_whole: bool) -> Frame:
    return Frame.from_bytes(time, as_jpeg(film.picture(time, 1 if is_whole else SHRINK), QUALITY), is_whole)


class Phone:
    def __init__(self, film: Film, watcher: Watcher) -> None:
        self._film, self.watcher = film, watcher

    def frames(self) -> Iterator[Frame]:
        room, time, last_whole = self._film.room, 0.0, 0.0
        while time < self._film.screenplay.length:
            if room.drops_frame(time):
                time += 0.1
                continue
            self.watcher.behind = delay = room.delay(time)
            is_whole = time - last_whole >= WHOLE_EVERY - 1e-6 if delay else self.watcher.wants_look
            last_whole = time if is_whole else last_whole
            yield frame_at(self._film, time, is_whole)
            time += WHOLE_EVERY + 1e-6 if delay > FAR_BEHIND else KEEPING if delay else self.watcher.pace
