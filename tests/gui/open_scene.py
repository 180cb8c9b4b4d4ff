"""Runs inside the GUI: shows a scene, and saves each frame of a second view once one appears.

With each frame it saves the first view's camera position.
"""

import os
from pathlib import Path

import numpy as np
from paraview import servermanager, simple
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkUnsignedCharArray

first = simple.GetActiveViewOrCreate("RenderView")
simple.Show(simple.OpenDataFile(os.environ["TROCAR_SCENE"]), first)


def record(window, _):
    width, height = window.GetSize()
    pixels = vtkUnsignedCharArray()
    window.GetPixelData(0, 0, width - 1, height - 1, 1, pixels, 0)
    folder = Path(os.environ["TROCAR_FRAMES"])
    for name, array in (("camera", list(first.CameraPosition)), ("picture", vtk_to_numpy(pixels))):
        np.save(folder / "next.npy", array)
        (folder / "next.npy").replace(folder / name)


def watch(*_):
    for view in simple.GetViews():
        if view != first and not watched:
            watched.append(view.GetRenderWindow().AddObserver("EndEvent", record))


watched = []
servermanager.ProxyManager().SMProxyManager.AddObserver("RegisterEvent", watch)
