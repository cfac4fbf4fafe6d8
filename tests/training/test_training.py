"""Each network trains, resumes and exports, and the product's ONNX path gives what the trainer's own does."""

import subprocess
import sys

import numpy as np
import pytest
import torch

from companion.vision import finder as product_finder
from companion.vision import networks
from companion.vision.frames import corners_of
from datasets import scene_set
from models import finder, reader, squarer


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    return tmp_path_factory.mktemp("training")


def train(network, work, *options):
    command = ["-m", "models", network, "--work", work, "--out", work, "--scenes", 96, "--decks", 8, *options]
    subprocess.run([sys.executable, *map(str, command)], check=True)
    return work / f"{network}.onnx"


def test_the_finder_gives_the_boxes_that_ultralytics_does(work):
    train("finder", work, "--epochs", 2)
    model = finder.YOLO(work / "finder" / "weights" / "last.pt")
    # After so few steps, the running statistics still flatten every picture to one answer.
    scenes = [scene.photo() for scene in scene_set.load(work / "scenes", "val")[:8]]
    for layer in model.model.modules():
        if isinstance(layer, torch.nn.BatchNorm2d):
            layer.momentum = 1.0
    with torch.no_grad():
        model.model.train()(torch.from_numpy(np.stack(scenes)).permute(0, 3, 1, 2) / 255)
    model.save(work / "settled.pt")
    finder.export(work / "settled.pt", work / "settled.onnx")
    model = finder.YOLO(work / "settled.pt")
    for pixels in scenes[:3]:
        theirs = model.predict(pixels[..., ::-1].copy(), imgsz=320, conf=1e-6, iou=1.0, max_det=2000, verbose=False)[
            0
        ].obb
        frames, scores = product_finder.boxes(pixels, work / "settled.onnx", least=1e-6)
        assert len(frames) >= 10
        assert scores[0] == pytest.approx(float(theirs.conf[0]), rel=1e-3)
        for corners, score in zip(corners_of(frames)[:10] + 0.5, scores, strict=False):
            gaps = np.linalg.norm(theirs.xyxyxyxy.numpy()[:, :, None] - corners, axis=3).min(2).max(1)
            assert gaps.min() < 0.1
            assert score == pytest.approx(float(theirs.conf[gaps.argmin()]), rel=1e-3)


@pytest.mark.parametrize(("name", "recipe"), [("squarer", squarer), ("reader", reader)])
def test_a_small_network_resumes_and_exports_what_torch_computes(work, name, recipe):
    train(name, work, "--steps", 2)
    exported = train(name, work, "--steps", 4)
    saved = torch.load(work / f"{name}.pt")
    assert {int(state["step"]) for state in saved["optimiser"]["state"].values()} == {4}
    net = recipe.network().eval()
    net.load_state_dict(saved["net"])
    crops = np.random.default_rng(0).integers(256, size=(70, 48, 48, 3), dtype=np.uint8)
    np.testing.assert_allclose(networks.run(exported, crops), net(torch.from_numpy(crops)).detach(), atol=1e-4)
