"""The demo's contours: a filled slice of the head CT, and the area of bone in each slice."""

from pathlib import Path
from typing import Any

import numpy as np
from paraview import simple
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonDataModel import vtkTable

import scans

SLICE, BONE = 34, 300
BAND_COLORS = [(-300, 0.93, 0.75, 0.42), (-20, 0.78, 0.36, 0.33), (BONE, 1, 0.97, 0.9)]


def write_filled(head: Any, folder: Path, background: list[float]) -> list[Path]:
    """Fat, soft tissue and bone, seen from the feet."""
    values = [row[0] for row in BAND_COLORS]
    bands = simple.MarchingSquares(
        Input=head, Mode="Bands", Values=[*values, 4000], Slices=[SLICE, SLICE, 1]
    )
    view = simple.CreateView("RenderView", UseColorPaletteForBackground=0, Background=background)
    view.OrientationAxesVisibility, view.ViewSize = 0, [800, 800]
    display = simple.Show(bands, view, Ambient=1, Diffuse=0)
    display.LookupTable.RGBPoints = np.ravel(BAND_COLORS).tolist()
    simple.Render(view)
    view.CameraFocalPoint, view.CameraPosition = [122, 122, 50], [122, 122, -400]
    view.CameraViewUp, view.CameraParallelProjection, view.CameraParallelScale = [0, -1, 0], 1, 125
    simple.SaveScreenshot(str(folder / "slice.png"), view, ImageResolution=[800, 800])
    simple.SaveData(str(folder / "slice.svg"), bands)
    return [folder / "slice.png", folder / "slice.svg"]


def write_areas(head: Any, folder: Path) -> Path:
    bone = simple.MarchingSquares(Input=head, Values=[BONE])
    regions = simple.servermanager.Fetch(bone, idx=1)
    slices, areas = (vtk_to_numpy(regions.GetColumnByName(name)) for name in ("Slice", "Area"))
    totals, table = np.bincount(slices, areas), vtkTable()
    for name, column in (("Slice", np.arange(len(totals))), ("Area", totals)):
        array = numpy_to_vtk(column, deep=True)
        array.SetName(name)
        table.AddColumn(array)
    view = simple.CreateView("XYChartView", ShowLegend=0, BottomAxisTitle="Slice")
    view.LeftAxisTitle = "Area (mm²)"
    view.ViewSize = [800, 500]
    view.ChartTitle = (
        f"At or above {BONE} HU: {bone.FieldData['Volumes'].GetRange()[0] / 1000:.0f} cm³"
    )
    display = simple.Show(scans.as_source(table), view, UseIndexForXAxis=0, XArrayName="Slice")
    display.SeriesVisibility = ["Area"]
    simple.SaveScreenshot(str(folder / "bone-area.png"), view, ImageResolution=[800, 500])
    return folder / "bone-area.png"
