import numpy as np

from companion.assets import MODELS
from datasets import scene_set
from datasets.training import training_scenes
from tests.support import kitchen


def test_scenes_depend_on_their_seed_alone():
    first, again, other = (next(training_scenes(seed, 160, (20, 40)))[0].photo for seed in (1, 1, 2))
    assert (first == again).all()
    assert (first != other).any()


def test_labels_lie_on_the_faces_and_are_not_mirrored():
    scene = kitchen.scene("r0 b0\ng0", tilt=35, side=130)
    centres = {piece.colour: corners.mean(0) for piece, corners in scene.corners.items()}
    assert [scene.photo[int(y), int(x)].argmax() for x, y in (centres[0], centres[3], centres[4])] == [0, 1, 2]
    assert np.linalg.det([centres[4] - centres[0], centres[3] - centres[0]]) > 0


def test_a_scene_set_is_in_the_format_of_ultralytics(tmp_path):
    scene_set.build(tmp_path, 0)
    for scene in scene_set.load(tmp_path, "val"):
        lines = (tmp_path / "labels" / "val" / f"{scene.path.stem}.txt").read_text().splitlines()
        assert [len(line.split()) for line in lines] == [9] * len(scene.poses)
    assert '"names": ["tile"]' in (tmp_path / "data.yaml").read_text()


def test_the_shipped_models_are_under_4_mb():
    assert 0 < sum(path.stat().st_size for path in MODELS.glob("*.onnx")) < 4 * 10**6
