"""What the small networks share: their build, the training loop, and export."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

import numpy as np
import onnx
import torch
from numpy.random import Generator
from torch import Tensor, nn
from tqdm import trange
from ultralytics.nn.modules import Conv

from companion.vision.crops import CROP
from datasets.training import TRAINING

CHECKPOINT_STEPS = 250
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


def fast_math() -> AbstractContextManager[object]:
    """bfloat16, where the hardware has it: emulated, it is slower than float32."""
    native = torch.cuda.is_bf16_supported() if DEVICE == "cuda" else torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(DEVICE, torch.bfloat16, enabled=native)


class CropNet(nn.Module):
    """A stack of YOLO's convolution blocks over RGB crops, each first brought to one contrast."""

    def __init__(self, layers: list[tuple[int, int]], hidden: int, outputs: int) -> None:
        super().__init__()
        blocks, width, side = [], 3, CROP
        for channels, stride in layers:
            blocks.append(Conv(width, channels, 3, stride, act=nn.ReLU()))
            width, side = channels, side // stride
        self.body = nn.Sequential(*blocks, Conv(width, hidden, side, p=0, act=nn.ReLU()), nn.Flatten())
        self.head = nn.Linear(hidden, outputs)

    def forward(self, crops: Tensor) -> Tensor:
        # Row by row, since ONNX Runtime is ten times slower at subtracting three channels from each pixel.
        rows = crops.float().flatten(2)
        rows = rows - rows.mean(1).view(-1, CROP, 3).mean(1).repeat(1, CROP)[:, None]
        rows = rows * (rows.square().mean((1, 2), keepdim=True) + 16).rsqrt()
        pixels = rows.view(-1, CROP, CROP, 3).permute(0, 3, 1, 2)
        with fast_math() if self.training else torch.autocast(DEVICE, enabled=False):
            features = self.body(pixels)
        return torch.as_tensor(self.head(features.float()))


class KernelMuon:
    """Muon for a network's convolutions. It learns in far fewer steps than AdamW, but takes only matrices."""

    def __init__(self, net: nn.Module) -> None:
        self.kernels = [each for each in net.parameters() if each.ndim == 4 and each.requires_grad]
        self._matrices = [nn.Parameter(self._as_matrix(kernel.data)) for kernel in self.kernels]
        self._muon = torch.optim.Muon(self._matrices, momentum=0.9, ns_steps=4, adjust_lr_fn="match_rms_adamw")

    def step(self, rate: float) -> None:
        """Uses up the kernels' gradients, so that another optimiser passes them by."""
        for kernel, matrix in zip(self.kernels, self._matrices, strict=True):
            matrix.grad, kernel.grad = None if kernel.grad is None else self._as_matrix(kernel.grad), None
        self._muon.param_groups[0]["lr"] = rate
        self._muon.step()

    @staticmethod
    def _as_matrix(kernel: Tensor) -> Tensor:
        """A view, since channels come last."""
        return kernel.permute(0, 2, 3, 1).view(len(kernel), -1)


def fit(
    net: nn.Module,
    losses: Callable[[Generator], dict[str, Tensor]],
    steps: int,
    checkpoint: Path,
    muon: bool = False,
    paces: dict[nn.Module, float] | None = None,
) -> None:
    """Train, or go on from the checkpoint. Each step is seeded by its number. `paces` scale learning rates."""
    net.to(DEVICE, memory_format=torch.channels_last).train()
    parts_of_net = [{"params": part.parameters(), "pace": pace} for part, pace in (paces or {net: 1}).items()]
    optimiser, first = torch.optim.AdamW(parts_of_net, weight_decay=0.03, fused=True), 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, DEVICE)
        net.load_state_dict(saved["net"])
        optimiser.load_state_dict(saved["optimiser"])
        first = saved["step"]
    checkpoint.parent.mkdir(parents=True, exist_ok=True)
    progress = trange(first, steps, initial=first, total=steps, desc=checkpoint.stem, mininterval=2)
    recent: dict[str, float] = {}
    kernels = KernelMuon(net) if muon else None
    for step in progress:
        for group in optimiser.param_groups:
            group["lr"] = rate = 0.003 * group["pace"] * min((step + 1) / 100, 1, 1.6 * (1 - step / steps))
        parts = losses(np.random.default_rng([TRAINING, 7, step]))
        optimiser.zero_grad()
        torch.stack(list(parts.values())).sum().backward()
        nn.utils.clip_grad_norm_(net.parameters(), 1)
        if kernels:
            kernels.step(2 * rate)
        optimiser.step()
        recent = {name: 0.98 * recent.get(name, part.item()) + 0.02 * part.item() for name, part in parts.items()}
        progress.set_postfix(recent, refresh=False)
        if (step + 1) % CHECKPOINT_STEPS == 0 or step + 1 == steps:
            partial = checkpoint.with_suffix(".partial")
            torch.save({"net": net.state_dict(), "optimiser": optimiser.state_dict(), "step": step + 1}, partial)
            partial.replace(checkpoint)


def export(net: nn.Module, out: Path) -> None:
    examples = (torch.zeros(2, CROP, CROP, 3, dtype=torch.uint8),)
    torch.onnx.export(
        net.cpu().eval(), examples, out, input_names=["crops"], dynamic_axes={"crops": {0: "crops"}},
        opset_version=17, dynamo=False,
    )  # fmt: skip
    set_metadata(out, {})


def set_metadata(path: Path, notes: dict[str, str]) -> None:
    """Exporters note the date and the trainer's folders, which have no place in a shipped file."""
    model = onnx.load(path)
    onnx.helper.set_model_props(model, notes)
    for node in model.graph.node:
        node.doc_string = ""
        del node.metadata_props[:]
    onnx.save(model, path)
