"""What the table is told of its camera."""

from companion.pages import words
from companion.pages.language import _
from companion.pages.match.camera_feed import CameraFeed
from companion.vision.live.aim import Aim


def trouble(feed: CameraFeed | None) -> str | None:
    """What is worth saying aloud."""
    if not feed:
        return None
    if feed.is_lost:
        return _("I cannot see the table: the camera is away.")
    if feed.seconds_behind:
        return _("I am behind, but I am keeping every play. The scores will follow.")
    return words.aim(feed.camera.trouble) if feed.camera.trouble else None


def about(aim: Aim) -> dict[str, object]:
    """For the aiming view."""
    return {
        "outlines": aim.outlines,
        "warning": aim.warning and words.aim(aim.warning),
        "room": aim.room,
        "place": _place(aim),
    }


def _place(aim: Aim) -> str:
    if not aim.room:
        return _("Lay the first play in the middle, and I will tell how large a board fits.")
    across, down = aim.room
    if aim.holds_a_game:
        return _("A good place: about %(across)s × %(down)s tiles fit.", across=across, down=down)
    return _("Only about %(across)s × %(down)s tiles fit. Prop the phone higher.", across=across, down=down)
