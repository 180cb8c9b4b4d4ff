"""What the ChainMail tests share."""

import numpy as np
from paraview import simple

import scans

SOFT = [-500, 0.5, 0.5, 0.5]
RIGID = [-500, 0, 0, 0]
ACROSS = [19.5, -5, -5, 19.5, 30, -5, 0, 0, 30]


def block(dtype=np.int16):
    """Noisy flesh from voxel 4 to 35 along x, in air."""
    values = np.full((20, 22, 40), -1000, dtype)
    values[4:-4, 4:-4, 4:-4] = np.random.default_rng(1).integers(0, 100, (12, 14, 32))
    return values


def operate(image, **properties):
    """By default, cuts the block in two and takes the far half 8 further."""
    defaults = {"Tissues": RIGID, "Incisions": ACROSS, "Pulls": [30, 10, 10, 8, 0, 0, 0]}
    settings = {**defaults, "Anchor": "None", **properties}
    return simple.ChainMail(Input=scans.as_source(image), **settings)


def parted(values, air=-1000):
    """What `operate` makes of an array."""
    expected = np.full(
        (*values.shape[:2], values.shape[2] + 16, *values.shape[3:]), air, values.dtype
    )
    expected[:, :, :20] = values[:, :, :20]
    expected[:, :, 28:-8] = values[:, :, 20:]
    return expected


def away_from_faces(values):
    return np.delete(values, [20, 27], axis=2)
