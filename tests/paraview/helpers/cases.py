"""Each feature as a small job with a result, for the table of promises."""

import atexit
import dataclasses
import shutil
import tempfile
from collections.abc import Callable

import numpy as np
from paraview import simple
from vtkmodules.util.numpy_support import vtk_to_numpy

import scans
import support

CAMERA = {"CameraPosition": [70, -60, 45], "CameraFocalPoint": [0, 0, 0], "CameraViewUp": [0, 0, 1]}
SIZE = [48, 40]


@dataclasses.dataclass
class Job:
    proxy: object  # whose properties are the user's to set
    result: Callable  # in the world's terms, and empty if the job was refused
    view: object = None


def picture_of(source):
    data = support.latest(source)
    return support.premultiplied(support.pixels(data)) if data.GetNumberOfPoints() else np.empty(0)


def sampled(data):
    """At fixed places, whatever the grid."""
    if not data.GetNumberOfPoints():
        return np.empty(0)
    voxels, found, at = support.voxels(data), [], [0.0] * 3
    for place in np.mgrid[-8:9:4, -8:9:4, -8:9:4].reshape(3, -1).T:
        data.TransformPhysicalPointToContinuousIndex(place, at)
        index = (np.round(at) - data.GetExtent()[::2]).astype(int)[::-1]
        found.append(voxels[tuple(np.clip(index, 0, np.array(voxels.shape[:3]) - 1))])
    return np.array(found, float)


def shear_warp_image(source):
    maps = {"OpacityPoints": [30, 0, 60, 0.6], "ColorPoints": [30, 1, 0, 0, 100, 1, 1, 1]}
    image = simple.ShearWarpImage(Input=source, ImageSize=SIZE, Backend="CPU", **maps, **CAMERA)
    return Job(image, lambda: picture_of(image))


def chainmail(source):
    pulled = simple.ChainMail(Input=source, Tissues=[20, 0.5, 0.4, 0.4], NodeStride=[1, 1, 1])
    support.assign(
        pulled, Pulls=[-4, 0, -2, 0, 0, 3, 1.5], Pins=[8, -3, 6, 2], Releases=[0, 0, 0, 2]
    )
    pulled.Incisions = [3.5, -30, -30, 3.5, 30, -30, 0, 0, 60]
    return Job(pulled, lambda: sampled(support.latest(pulled)))


def elastic(source):
    pulled = simple.ChainMail(Input=source, Model="Elastic", NodeStride=[4, 4, 4])
    support.assign(
        pulled, Materials=[20, 3, 0.45, 200, 0, 0], Pins=[8, -3, 6, 2], Waypoints=[0, 0, 0, 1]
    )
    pulled.Placements = [-4, 0, -4, 0, 0, 2, 0, 0, 8, 5]
    pulled.SoftIncisions = pulled.Osteotomies = [3.5, 5, -30, 3.5, 30, -30, 0, 0, 60]
    return Job(pulled, lambda: sampled(support.latest(pulled)))


def clean_scan(source):
    clean = simple.CleanScan(Input=source)
    return Job(clean, lambda: sampled(support.latest(clean)))


def add_overlay(source):
    z, _, x = np.mgrid[-6:7, -6:7, -6:7]
    labels = scans.make_image(((x > 0) + 2 * (z > 2)).astype("u1"), (2, 2, 2))
    labels.SetOrigin(-12.5, -12.5, -12.5)  # so that the labels meet halfway between two voxels
    overlay = simple.AddOverlay(Input=source, Source=scans.as_source(labels))
    return Job(
        overlay, lambda: np.nan_to_num([row[2] for row in support.label_rows(overlay).values()])
    )


def scan_surface(source):
    surface = simple.ScanSurface(Input=source, Value=40.5, Pieces="All")
    return Job(
        surface,
        lambda: 10
        * np.array(
            data.GetBounds() if (data := support.latest(surface)).GetNumberOfPoints() else []
        ),
    )


def measures(contours):
    table = support.latest(contours, 1)
    if not table.GetNumberOfRows():
        return np.empty(0)
    area, centroid = (vtk_to_numpy(table.GetColumnByName(name)) for name in ("Area", "Centroid"))
    return np.array([area.sum() / 10, *(10 * area @ centroid / area.sum())])


def marching_squares(source):
    contours = simple.MarchingSquares(Input=source, Values=[40.5], Mode="Filled")
    return Job(contours, lambda: measures(contours))


def region(source):
    contours = simple.MarchingSquares(Input=source, Mode="Region", SeedPoint=[-4, 0, -2])
    return Job(contours, lambda: measures(contours))


def nifti(source):
    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder)
    path = f"{folder}/scan.nii"
    writer = simple.ScanWriter(Input=source, FileName=path)

    def result():
        writer.UpdatePipeline()
        if writer.GetClientSideObject().GetErrorCode():
            return np.empty(0)
        reader = simple.ScanReader(FileName=path)
        found = sampled(support.latest(reader))
        simple.Delete(reader)
        return found

    return Job(writer, result)


def in_view(source, kind):
    view = support.new_view(*SIZE)
    display = simple.Show(source, view)
    display.SetRepresentationType(kind)
    support.assign(view, **CAMERA)
    return Job(display, lambda: support.grab(view, view.StillRender), view)


def shear_warp(source):
    job = in_view(source, "Shear-Warp")
    if job.proxy.LookupTable:
        job.proxy.LookupTable.AutomaticRescaleRangeMode = "Never"
        job.proxy.LookupTable.RGBPoints = [30, 1, 0, 0, 100, 1, 1, 1]
        job.proxy.ScalarOpacityFunction.Points = [30, 0, 0.5, 0, 100, 0.9, 0.5, 0]
    support.assign(job.proxy, ScalarOpacityUnitDistance=1, ShearWarpBackend="CPU")
    return job


def ray_traced(source):
    return in_view(source, "Ray Traced")


def ray_trace(source):
    image = simple.RayTrace(Input=source, ImageSize=SIZE, Backend="CPU", **CAMERA)
    return Job(image, lambda: picture_of(image))


def multi_light(source, **properties):
    lit = simple.MultiLight(
        Input=source, EyePosition=CAMERA["CameraPosition"], Shadows=1, **properties
    )

    def result():
        data = support.latest(lit)
        return (
            support.point_array(data, "Color").astype(float)
            if data.IsA("vtkDataSet") and data.GetNumberOfPoints()
            else np.empty(0)
        )

    return Job(lit, result)


def lamp(source):
    light = simple.Lamp(Position=[40, -30, 50], Positional=1, ConeAngle=60)
    return Job(light, multi_light(source, Lights=light).result)


def metaballs(_):
    balls = simple.Metaballs(Dimensions=[40, 30])
    return Job(
        balls,
        lambda: 100 * support.pixels(data)
        if (data := support.latest(balls)).GetNumberOfPoints()
        else np.empty(0),
    )


def nff_reader(_):
    scene = simple.NFFReader(FileName=str(support.ROOT / "scenes/lens.nff"))
    return Job(
        scene,
        lambda: np.array(
            data.GetBounds() if (data := support.latest(scene)).GetNumberOfPoints() else []
        ),
    )


OF_VOLUMES = (
    shear_warp_image,
    chainmail,
    elastic,
    clean_scan,
    add_overlay,
    scan_surface,
    marching_squares,
    region,
    nifti,
    shear_warp,
)
OF_SURFACES = (ray_trace, multi_light, lamp, ray_traced)
SOURCES = (metaballs, nff_reader)
ALL = OF_VOLUMES + OF_SURFACES + SOURCES
