"""Each network trains, resumes and exports, and the product's ONNX path gives what the trainer's own does."""

import subprocess
import sys

import numpy as np
import pytest
import torch

from companion.problems import Problem
from companion.store.database import Database
from companion.vision import networks
from companion.vision.crops import FACE, shrunk
from companion.vision.deck import open_deck
from companion.vision.detection import finder as product_finder
from companion.vision.faces.tuned import with_model
from companion.vision.geometry.poses import corners_of
from companion.vision.photo import Photo
from companion.vision.sighting import sight
from companion.vision.teaching.mending import quarter_turned
from datasets import own_box, scene_set
from models import finder, fitting, squarer, tune
from models.quantising import load_quantised
from models.table_reader import TableReader
from tests.support import kitchen
from tests.support.servers import DECK_FILE, serving


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    return tmp_path_factory.mktemp("training")


def train(network, work, *options):
    command = ["-m", "models", network, "--work", work, "--out", work, "--scenes", 96, "--tables", 1, *options]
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
        poses, scores = product_finder.boxes(pixels, work / "settled.onnx", least=1e-6)
        assert len(poses) >= 10
        assert scores[0] == pytest.approx(float(theirs.conf[0]), rel=1e-3)
        for corners, score in zip(corners_of(poses)[:10] + 0.5, scores, strict=False):
            gaps = np.linalg.norm(theirs.xyxyxyxy.numpy()[:, :, None] - corners, axis=3).min(2).max(1)
            assert gaps.min() < 0.1
            assert score == pytest.approx(float(theirs.conf[gaps.argmin()]), rel=1e-3)


def test_a_small_network_resumes_and_exports_what_torch_computes(work):
    name = "squarer"
    train(name, work, "--steps", 2)
    exported = train(name, work, "--steps", 4)
    saved = torch.load(work / f"{name}.pt")
    assert {int(state["step"]) for state in saved["optimiser"]["state"].values()} == {4}
    net = squarer.network().eval()
    net.load_state_dict(saved["net"])
    crops = np.random.default_rng(0).integers(256, size=(70, 48, 48, 3), dtype=np.uint8)
    expected = net(torch.from_numpy(crops)).detach().numpy()
    fitting.export(net, exact := work / f"exact-{name}.onnx")
    np.testing.assert_allclose(networks.run(exact, crops), expected, atol=1e-4)
    assert exported.stat().st_size < exact.stat().st_size / 2, "it is in 8 bits"
    np.testing.assert_allclose(networks.run(exported, crops), expected, atol=0.05 * np.abs(expected).max())


def test_the_reader_trains_on_and_exports_what_torch_computes(work):
    deck = open_deck(DECK_FILE)
    train("reader", work, "--steps", 3, "--onwards")
    (net := TableReader().eval()).load_state_dict(torch.load(work / "reader.pt")["net"])
    crops, photos = shrunk(deck.pictures.reshape(36, 96, 96, 3), FACE), np.repeat(np.float32([1, 0]), 18)
    with torch.no_grad():
        tokens = net.encoder(torch.from_numpy(crops))
        expected = net.comparer(tokens[None], torch.from_numpy(photos)[None])[0].numpy()
    np.testing.assert_allclose(networks.run(work / "comparer.onnx", tokens.numpy(), photos), expected, atol=0.2)
    odds = networks.run(work / "comparer.onnx", networks.run(work / "encoder.onnx", crops), photos)
    names = np.divmod(np.arange(36), 6)
    assert ((odds[:2] > 0) == [np.equal.outer(each, each) for each in names]).all()


def test_tuning_learns_from_kept_photos_and_its_model_stands_in_for_the_reader(tmp_path, monkeypatch):
    with serving(tmp_path / "data") as site:
        match = site.start()
        for drawing in ("r0 r1", "r0 r1 r2", "r0 r1 r2\nb0"):
            site.photo(match, kitchen.shot(drawing))
    deck, model = open_deck(DECK_FILE), tmp_path / "ours.onnx"
    real, held_back = own_box.kept_photos(Database(tmp_path / "data"), deck)
    assert ([len(example.tiles) for example in real], len(held_back)) == ([2, 4], 1)
    assert tune.errors(deck, [*real, *held_back]) == 0, "the labels lie on the right tiles"
    options = ["--out", model, "--data", tmp_path / "data", "--work", tmp_path, "--scenes", 24, "--steps", 3]
    told = subprocess.check_output([sys.executable, "-m", "models.tune", *map(str, [DECK_FILE, *options])], text=True)
    assert "1 unseen kept photos, as the reader labelled them, 3 tiles: 0 errors as shipped" in told
    assert "The shipped models read this deck better" in told
    used, run = set(), networks.run
    monkeypatch.setattr(networks, "run", lambda name, *inputs: used.add(name) or run(name, *inputs))
    seen = sight(Photo(real[0].pixels), with_model(deck, model)).plus(real[0].poses, np.ones(2))
    assert seen.odds.sum((1, 2)) == pytest.approx(1)
    assert used <= {model, networks.SQUARER}
    with pytest.raises(Problem, match="other pictures"):
        with_model(quarter_turned(deck, 0), model)
    with pytest.raises(Problem, match="not a detector"):
        with_model(deck, networks.FINDER)


def test_training_can_go_on_from_the_shipped_squarer():
    crops = Photo(photo := kitchen.spread_out()).cropper.cut(product_finder.boxes(photo[::2, ::2].copy())[0] * 2, 1.6)
    load_quantised(net := squarer.network(), networks.SQUARER, crops)
    ours, shipped = net(torch.from_numpy(crops)).detach().numpy(), networks.run(networks.SQUARER, crops)
    assert np.corrcoef(ours.ravel(), shipped.ravel())[0, 1] > 0.98
