"""Opens a scalp flap on the left side of the head CT with the model ChainMail."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from paraview import simple

import scans

CAMERA = {
    "CameraPosition": [490, -60, 230],
    "CameraFocalPoint": [150, 112, 85],
    "CameraViewUp": [0, 0, 1],
}
HORSESHOE = [(212, 122 + 42 * np.sin(a), 86 + 44 * np.cos(a)) for a in np.linspace(-1.75, 1.75, 25)]
RELEASE = [195, 122, 84, 56]
RETRACTORS = [
    (185.6, 122.0, 122.0, 12.0, 0, -23.0, 5),
    (182.7, 104.2, 116.7, 10.7, 0, -20.5, 5),
    (191.4, 139.8, 116.7, 10.7, 0, -20.5, 5),
]
DEPTH_CUES = {"Shadows": 1, "AmbientOcclusion": 0.6}


def rows_along(points: Sequence[Sequence[float]], depth: Sequence[float]) -> list[float]:
    """Returns the rows of a cut that follows `points`."""
    return [float(n) for start, end in pairwise(points) for n in (*start, *end, *depth)]


def open_flap(head: Any) -> Any:
    """A horseshoe incision above the ear, whose flap is freed from the skull and drawn down."""
    return simple.ChainMail(
        Input=head,
        Incisions=rows_along(HORSESHOE, (-50, 0, 0)),
        Releases=RELEASE,
        Pulls=np.ravel(RETRACTORS).tolist(),
    )


def style(display: Any, preset: str) -> None:
    maps = scans.survey(display.Input, preset)
    opacity = np.reshape(maps["OpacityPoints"], (-1, 2))
    display.SetRepresentationType("Shear-Warp")
    for name, value in {"Shade": 1, "Diffuse": 0.8, "Specular": 0.1, "SpecularPower": 20}.items():
        setattr(display, name, value)
    display.ScalarOpacityUnitDistance = 1
    display.LookupTable.AutomaticRescaleRangeMode = "Never"
    display.LookupTable.ColorSpace = "RGB"
    display.LookupTable.RGBPoints = maps["ColorPoints"]
    display.ScalarOpacityFunction.Points = np.ravel([(*p, 0.5, 0) for p in opacity]).tolist()


def style_with_depth(display: Any, preset: str) -> None:
    """Styles a display as the toolbar does, with shadows and, for an operation, tissue colours."""
    style(display, preset)
    for name, value in DEPTH_CUES.items():
        setattr(display, f"ShearWarp{name}", value)
    display.ShearWarpColorByTissue = int(preset == "CT Surgery")
    display.Ambient = 0.3
