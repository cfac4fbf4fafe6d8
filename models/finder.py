"""Train the YOLO tile finder with ultralytics, and export it."""

import shutil
from pathlib import Path
from typing import Any

import torch
from ultralytics import YOLO
from ultralytics.models.yolo.obb import OBBTrainer

from datasets import scene_set
from models.fitting import fast_math, set_metadata

DEFINITION = Path(__file__).with_name("finder-obb.yaml")
WEIGHTS = Path(__file__).with_name("weights") / "finder.pt"
RECIPE = {
    "imgsz": scene_set.SIZE, "batch": 16, "nbs": 16, "optimizer": "AdamW", "lr0": 0.003, "lrf": 0.02, "cos_lr": True,
    "warmup_epochs": 0.2, "warmup_bias_lr": 0.0, "weight_decay": 0.01, "cls": 1.5,
    # The distance loss depends on which side of a square is called its top. The other losses do not.
    "dfl": 0.0,
    # The generator supplies the variety; cheap flips and hue shifts keep later epochs fresh.
    "mosaic": 0.0, "scale": 0.15, "translate": 0.03, "fliplr": 0.5, "flipud": 0.5, "bgr": 0.3, "hsv_h": 0.1,
    "hsv_s": 0.3, "hsv_v": 0.25, "amp": False, "plots": False, "val": False, "deterministic": False, "seed": 0,
}  # fmt: skip


class Trainer(OBBTrainer):
    """Runs the network, but not the loss, in the processor's fastest format."""

    def preprocess_batch(self, batch: dict[str, Any]) -> dict[str, Any]:
        batch = super().preprocess_batch(batch)
        batch["img"] = batch["img"].contiguous(memory_format=torch.channels_last)
        return batch

    def _model_train(self) -> None:
        super()._model_train()
        model: Any = self.model

        def forward(batch: dict[str, Any]) -> Any:
            with fast_math():
                found = model.predict(batch["img"])
            return model.loss(batch, {name: part if name == "feats" else part.float() for name, part in found.items()})

        model.forward = forward


class Distances(torch.nn.Module):
    """Ultralytics' own last step, less a softmax along the axis on which ONNX Runtime is slowest."""

    def __init__(self, bins: int) -> None:
        super().__init__()
        self.bins = bins

    def forward(self, logits: torch.Tensor) -> torch.Tensor:
        weights = logits.unflatten(1, (4, self.bins)).clamp(-80, 80).exp()
        return (weights * torch.arange(self.bins)[:, None]).sum(2) / weights.sum(2)


def train(work: Path, scenes: int, epochs: int, onwards: bool) -> Path:
    data = scene_set.build(work / "scenes", scenes)
    if onwards:
        return fit(work / "finder", shipped(work / "start.pt"), data, epochs=epochs, lr0=0.0008)
    return fit(work / "finder", DEFINITION, data, epochs=epochs)


def fit(run: Path, start: Path, data: Path, **changes: Any) -> Path:
    """Train, or go on from the last whole epoch. Returns the weights."""
    last, threads = run / "weights" / "last.pt", torch.get_num_threads()
    if last.exists() and YOLO(last).ckpt["epoch"] < 0:
        return last
    model = YOLO(last if last.exists() else start, task="obb")
    # Ultralytics would leave one core idle.
    model.add_callback("on_train_start", lambda _: torch.set_num_threads(threads))
    if last.exists():
        model.train(Trainer, resume=True)
    else:
        model.train(Trainer, data=data, project=run.parent.resolve(), name=run.name, exist_ok=True, **RECIPE | changes)
    return last


def save_weights(trained: Path, out: Path) -> None:
    """Bare tensors, which tuning starts from. Ultralytics' own file is a pickle that names the trainer's folders."""
    torch.save(YOLO(trained).model.half().state_dict(), out)


def shipped(out: Path) -> Path:
    """The shipped finder, as a file that ultralytics can go on from."""
    model = YOLO(DEFINITION, task="obb")
    model.model.load_state_dict(torch.load(WEIGHTS))
    model.save(out)
    return out


def stock() -> YOLO:
    """The smallest stock oriented detector, untrained, as a yardstick for speed."""
    return YOLO("yolo11n-obb.yaml")


def export(weights: Path, out: Path) -> None:
    model = YOLO(weights)
    model.model.model[-1].dfl = Distances(model.model.model[-1].reg_max)
    shutil.move(model.export(format="onnx", dynamic=True, opset=17, imgsz=scene_set.SIZE), out)
    set_metadata(out, {})
