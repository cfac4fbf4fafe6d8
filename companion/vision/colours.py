"""Name the colour of each tile, allowing for the lamp, shade and glare of this photo.

One lamp lights the whole photo, so every tile is evidence about it. Each tile has its own shade and its own glare.
Whatever the photo leaves open about them stays in the odds, so three red tiles alone can come out unsure.
"""

import numpy as np
from scipy.special import logsumexp

from companion.vision.frames import Array

GAMMA = 2.2
# Lamps, as logs of the change in linear light since the deck was taught.
_WARMTH, _TINT = (axis.ravel() for axis in np.meshgrid(np.arange(-0.8, 1.01, 0.1), [-0.14, -0.07, 0, 0.07, 0.14]))
_LAMPS = np.exp(np.column_stack([_WARMTH * 0.8, _TINT, -_WARMTH * 1.2]) / GAMMA).astype(np.float32)
_LAMPS /= _LAMPS.mean(1, keepdims=True)
_LAMP_COST = (_WARMTH / 0.35) ** 2 / 2 + (_TINT / 0.09) ** 2 / 2
# Glare adds the lamp's own light. Below zero, the teaching photo had more of it than this one.
_GLARE = np.array([-0.04, -0.015, 0, 0.015, 0.035, 0.06, 0.1, 0.15, 0.22, 0.32, 0.45, 0.65], np.float32)
_GLARE_COST = np.sqrt(np.abs(_GLARE) * np.where(_GLARE < 0, 100, 20))
# How far a swatch strays from the model, as shares of full brightness.
HUE_SPREAD = 0.016
SATURATION_SPREAD = 0.12  # of the swatch's own chroma: cameras differ in how vivid they make things
LIGHTNESS_SPREAD = 0.06
SHARED_PRINT_SLACK = 1.7  # shared print is thin or at the tile's edge, so it is measured less well
EXPOSURE_SPREAD, SHADE_SPREAD = 0.3, 0.13  # logs: of the whole photo, and of a tile within it
TAIL = 6  # degrees of freedom; heavy tails keep one odd tile from being sure of a wrong colour
LAMP_WITNESSES = 14
LAMPS_KEPT = 5
_OPPONENTS = np.array([[1, 1, 1], [1, -1, 0], [1, 1, -2]], np.float32) / np.sqrt([[3], [2], [6]], dtype=np.float32)


def colour_costs(palette: Array, swatches: Array, known: Array | None = None) -> Array:
    """The negative log likelihood of each colour for each tile.

    `known` gives the recorded colour of old tiles, and -1 for others. A tile's own record never counts in its favour.
    """
    if not len(swatches):
        return np.zeros((0, len(palette)))
    known = np.full(len(swatches), -1) if known is None else known
    swatches = swatches.astype(np.float32)
    belief = np.where(known[:, None] < 0, 0, 5.0 * (known[:, None] != np.arange(len(palette))))[..., None]
    witnesses = np.unique(np.linspace(0, len(swatches) - 1, LAMP_WITNESSES).astype(int))
    costs, shades, _ = _fit(palette, swatches[witnesses], _LAMPS, 0, EXPOSURE_SPREAD)
    costs += belief[witnesses]
    lamp_costs = _LAMP_COST - logsumexp(-costs, 1).sum(0) / len(witnesses) ** 0.3
    lamps = np.argsort(lamp_costs)[: LAMPS_KEPT if len(swatches) > LAMP_WITNESSES else 4 * LAMPS_KEPT]
    best_shades = np.take_along_axis(shades[..., lamps[0]], costs[..., lamps[0]].argmin(1)[:, None], 1)
    spread = SHADE_SPREAD + (EXPOSURE_SPREAD - SHADE_SPREAD) / len(swatches) ** 0.5
    exposure = float(np.median(best_shades)) * (1 - 1 / len(swatches))
    costs, _, misfit = _fit(palette, swatches, _LAMPS[lamps], exposure, spread)
    if (known >= 0).any():
        costs = _fit(palette, swatches, _LAMPS[lamps], exposure, spread, _todays_drift(misfit, known, costs))[0]
    return np.asarray(-logsumexp(-costs - (lamp_costs[lamps] - lamp_costs.min()), 2))


def costs_in_one_light(palette: Array, swatches: Array) -> Array:
    """As `colour_costs`, for tiles under much the same lamp as the palette. Shade still warms or cools a tile."""
    near = (_TINT == 0) & (np.abs(_WARMTH) < 0.25)
    costs = _fit(palette, swatches.astype(np.float32), _LAMPS[near], 0, 0.2)[0]
    return np.asarray((costs + (_WARMTH[near] / 0.1) ** 2 / 2).min(2))


def _todays_drift(misfit: Array, known: Array, costs: Array) -> Array:
    """How the other old tiles of each colour differ from the deck's in this photo."""
    plausible = costs[..., 0] < costs[..., 0].min(1, keepdims=True) + 4
    examples = ((known[:, None] == np.arange(costs.shape[1])) & plausible)[..., None, None, None]
    own = misfit * examples
    return np.asarray((own.sum(0) - own) / (examples.sum(0) - examples + 0.7), np.float32)


def _fit(
    palette: Array, swatches: Array, lamps: Array, exposure: float, spread: float, drift: Array | None = None
) -> tuple[Array, Array, Array]:
    """Cost, shade and misfit for each tile, colour and lamp, under the glare that suits it best."""
    glared = np.maximum(palette.astype(np.float32)[:, None] ** GAMMA + _GLARE[:, None, None], 1e-4) ** (1 / GAMMA)
    expected = (glared[:, None] * lamps[:, None, None]) @ _OPPONENTS.T  # colours x lamps x glares x swatches x 3
    seen = (swatches @ _OPPONENTS.T)[:, None, None, None]
    shade = np.maximum(np.einsum("nsk,clgsk->nclg", seen[:, 0, 0, 0], expected, optimize=True), 1e-3)
    shade /= np.square(expected).sum((-1, -2))
    misfit = seen / shade[..., None, None] - expected
    error = misfit if drift is None else misfit - drift[:, :, :, None]
    chroma = np.hypot(expected[..., 1], expected[..., 2]) + 1e-4
    along = (error[..., 1] * expected[..., 1] + error[..., 2] * expected[..., 2]) / chroma
    across = (error[..., 1] * expected[..., 2] - error[..., 2] * expected[..., 1]) / chroma
    hue_spread = HUE_SPREAD + 0.03 * chroma
    squares = (
        (error[..., 0] / LIGHTNESS_SPREAD) ** 2
        + (along / (hue_spread + SATURATION_SPREAD * chroma)) ** 2
        + (across / hue_spread) ** 2
    )
    squares[..., 1:] /= SHARED_PRINT_SLACK**2
    log_shade = np.log(shade)
    costs = (TAIL + 3) / 2 * np.log1p(squares / TAIL).sum(-1) + _GLARE_COST
    costs += 2.5 * np.log1p(((log_shade - exposure) / spread) ** 2 / 4)
    best = costs.argmin(3)[..., None]
    return (
        np.take_along_axis(costs, best, 3)[..., 0],
        np.take_along_axis(log_shade, best, 3)[..., 0],
        np.take_along_axis(misfit, best[..., None, None], 3)[:, :, :, 0],
    )
