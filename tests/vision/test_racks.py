import pytest

from companion.vision.decide.rack import read_rack
from companion.vision.photo import Photo, decode
from tests.support import kitchen
from tests.support.commands import answers
from tests.support.names import COLOURS, MOODS
from tests.support.servers import DECK_FILE

RACK = "b0 b1 y2 r3 g4 p5"


def read(tmp_path, marks, **seat):
    (photo := tmp_path / "rack.jpg").write_bytes(kitchen.rack_shot(marks, **seat))
    return answers("rack", photo, "--deck", DECK_FILE)[0]


@pytest.mark.parametrize("seat", [{}, {"lean": 0, "tilt": 30}], ids=["standing", "lying"])
@pytest.mark.parametrize("marks", [RACK, "o1 o1"])
def test_a_rack_is_read_from_left_to_right_without_the_board_behind_it(tmp_path, marks, seat):
    wanted = [(COLOURS[colour], MOODS[expression]) for colour, expression in kitchen.table(marks).values()]
    assert [(tile["colour"], tile["mood"]) for tile in read(tmp_path, marks, **seat)["tiles"]] == wanted


@pytest.mark.parametrize(("seat", "share"), [({}, 0.6), ({"finger": 2}, 1)], ids=["cut off", "under a hand"])
def test_a_rack_that_does_not_all_show_is_not_sure(deck, seat, share):
    pixels = decode(kitchen.rack_shot(RACK, **seat)).pixels
    assert not read_rack(Photo(pixels[:, : int(pixels.shape[1] * share)].copy()), deck).sure
