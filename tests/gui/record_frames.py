"""Runs inside the GUI: shows a volume, and saves each frame once it is drawn as Shear-Warp.

The latest frame of a drag is saved as "moving", and the latest at rest as "still".
"""

import os
from pathlib import Path

import numpy as np
from paraview import simple
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkUnsignedCharArray

view = simple.GetActiveViewOrCreate("RenderView")
display = simple.Show(simple.Wavelet(), view)
simple.ResetCamera(view)


def record(window, _):
    if display.Representation != "Shear-Warp":
        return
    width, height = window.GetSize()
    pixels = vtkUnsignedCharArray()
    window.GetPixelData(0, 0, width - 1, height - 1, 1, pixels, 0)
    folder = Path(os.environ["TROCAR_FRAMES"])
    np.save(folder / "next.npy", vtk_to_numpy(pixels).reshape(height, width, 3))
    (folder / "next.npy").replace(
        folder / ("moving" if window.GetDesiredUpdateRate() > 1 else "still")
    )


view.GetRenderWindow().AddObserver("EndEvent", record)
