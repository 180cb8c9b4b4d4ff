"""What the tests and the benchmarks that run inside ParaView share."""

import contextlib
import os
import sys
import tempfile
import time
import unittest
from pathlib import Path

import numpy as np
from paraview import servermanager, simple
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonCore import (
    vtkLogger,
    vtkOutputWindow,
    vtkStringOutputWindow,
    vtkUnsignedCharArray,
)
from vtkmodules.vtkIOImage import vtkMetaImageWriter, vtkPNGReader
from vtkmodules.vtkIOXML import vtkXMLImageDataWriter

import scans

ROOT = Path(__file__).resolve().parents[3]
DATA = Path(os.environ.get("TROCAR_DATA", ROOT / "../shared/data"))
SKIPPED = 77
OPACITY = {
    "bone": [(-1024, 0), (150, 0), (500, 0.8), (3071, 0.9)],
    "tissue": [(-1024, 0), (-500, 0), (-100, 0.01), (150, 0.02), (500, 0.5), (3071, 0.9)],
}
COLOR = [
    (-1024, 0, 0, 0),
    (-500, 0.8, 0.5, 0.35),
    (150, 0.8, 0.3, 0.25),
    (500, 1, 0.95, 0.85),
    (3071, 1, 1, 1),
]


def flat(rows):
    return [float(number) for row in rows for number in row]


def lumps_at(x, y, z):
    """A lopsided body in Hounsfield units, within 20 of the origin."""
    lumps = [(-4, 0, -2, 60), (8, -3, 6, 30), (2, 7, -7, 20)]
    return -1000 + sum(
        1900 * np.exp(-((x - a) ** 2 + (y - b) ** 2 + (z - c) ** 2) / width)
        for a, b, c, width in lumps
    )


def lumps(dtype=np.int16):
    z, y, x = np.mgrid[-20:21, -20:21, -20:21]
    image = scans.make_image(lumps_at(x, y, z).round().astype(dtype))
    image.SetOrigin(-20, -20, -20)
    return image


def upright(image):
    """Without its orientation, which the stock mappers do not always follow."""
    image.SetDirectionMatrix(np.eye(3).flatten())
    return image


def write_image(image, path):
    writer = vtkMetaImageWriter() if path.suffix == ".mha" else vtkXMLImageDataWriter()
    if path.suffix == ".vti":
        writer.SetCompressorTypeToNone()
        writer.SetDataModeToBinary()  # with a recent Expat, 5.11 cannot read appended data
    writer.SetFileName(str(path))
    writer.SetInputData(image)
    writer.Write()


def assign(proxy, **properties):
    for name, value in properties.items():
        setattr(proxy, name, value)


def new_view(width, height):
    view = simple.CreateView("RenderView")
    view.ViewSize = [width, height]
    view.OrientationAxesVisibility = 0
    view.UseColorPaletteForBackground = 0
    view.Background = [0, 0, 0]
    simple.Render(view)  # the first Render() resets the camera
    return view


def aim(target, source, degrees, zoom=1):
    """Points a view or an image filter at `source` as the peers' workloads do."""
    bounds = np.reshape(source.GetDataInformation().GetBounds(), (3, 2))
    angle, distance = np.radians(degrees), 2.95 * np.ptp(bounds, axis=1).max()
    direction = np.array([np.sin(angle), -np.cos(angle), 0.2])
    target.CameraFocalPoint = list(bounds.mean(axis=1))
    target.CameraPosition = list(bounds.mean(axis=1) + distance * direction)
    target.CameraViewUp = [0, 0, 1]
    target.CameraViewAngle = 30 / 1.4 / zoom


def stretched(rows, span):
    """The peers' maps over another range of values, or as they are."""
    rows = np.array(rows, float)
    if span:
        rows[:, 0] = np.interp(rows[:, 0], (-1024, 3071), span)
    return rows


def show(source, view, kind="tissue", stretch=None):
    """As Shear-Warp with the peers' maps."""
    display = simple.Show(source, view)
    display.SetRepresentationType("Shear-Warp")
    display.ScalarOpacityUnitDistance = 1
    display.LookupTable.AutomaticRescaleRangeMode = "Never"
    display.LookupTable.ColorSpace = "RGB"
    display.LookupTable.RGBPoints = flat(stretched(COLOR, stretch))
    display.ScalarOpacityFunction.Points = flat(
        (*row, 0.5, 0) for row in stretched(OPACITY[kind], stretch)
    )
    return display


def pixels(image):
    """Indexed by row from the bottom, column and channel."""
    width, height, _ = image.GetDimensions()
    return vtk_to_numpy(image.GetPointData().GetScalars()).reshape(height, width, -1).astype(float)


def read_png(path):
    reader = vtkPNGReader()
    reader.SetFileName(str(path))
    reader.Update()
    return pixels(reader.GetOutput())


def screenshot(view, **options):
    with tempfile.TemporaryDirectory() as folder:
        simple.SaveScreenshot(f"{folder}/view.png", view, **options)
        return read_png(f"{folder}/view.png")


def grab(view, render):
    """What `render` leaves in the window, where a screenshot would draw again."""
    render()
    colors = vtkUnsignedCharArray()
    view.GetRenderWindow().GetPixelData(
        0, 0, view.ViewSize[0] - 1, view.ViewSize[1] - 1, 1, colors, 0
    )
    return vtk_to_numpy(colors).astype(float)


def output(picture):
    return pixels(servermanager.Fetch(picture))


def latest(source, port=0):
    """The source's own output, not a copy."""
    source.UpdatePipeline()
    return source.GetClientSideObject().GetOutputDataObject(port)


def voxels(image, name="Values"):
    """Indexed by z, y, x and perhaps a component."""
    shape = np.array(image.GetDimensions()[::-1])
    if not (array := image.GetPointData().GetArray(name)):
        array, shape = image.GetCellData().GetArray(name), np.maximum(shape - 1, 1)
    values = vtk_to_numpy(array)
    return values.reshape(*shape, *values.shape[1:])


def point_array(data, name):
    return vtk_to_numpy(data.GetPointData().GetArray(name))


def field(image, name):
    return vtk_to_numpy(image.GetFieldData().GetArray(name))


def label_names(data):
    names = data.GetFieldData().GetAbstractArray("LabelNames")
    return [names.GetValue(i) for i in range(names.GetNumberOfValues())]


def label_rows(overlay):
    """AddOverlay's table: each label's name, volume, mean, minimum and maximum."""
    table = latest(overlay, 1)
    return {
        table.GetValue(row, 0).ToInt(): (
            table.GetValue(row, 1).ToString(),
            *(table.GetValue(row, column).ToDouble() for column in range(2, 6)),
        )
        for row in range(table.GetNumberOfRows())
    }


def premultiplied(rgba):
    return rgba[..., :3] * rgba[..., 3:] / 255


def best_ms(work, rounds=7):
    times = []
    for _ in range(rounds):
        start = time.perf_counter()
        work()
        times.append(1000 * (time.perf_counter() - start))
    time.sleep(0.05)  # so that no threads are still spinning for the next
    return min(times)


def clear_session():
    for proxy in [*simple.GetViews(), *reversed(simple.GetSources().values())]:
        simple.Delete(proxy)
    for group in ("lookup_tables", "piecewise_functions"):
        for proxy in servermanager.ProxyManager().GetProxiesInGroup(group).values():
            simple.Delete(proxy)


class TestCase(unittest.TestCase):
    """Fails on any message from ParaView that the test does not expect."""

    def setUp(self):
        self.messages = vtkStringOutputWindow()
        vtkOutputWindow.SetInstance(self.messages)

    def tearDown(self):
        said = self.messages.GetOutput()
        clear_session()
        self.assertEqual(said, "")

    @contextlib.contextmanager
    def assert_reports(self, words):
        vtkLogger.SetStderrVerbosity(vtkLogger.VERBOSITY_OFF)
        yield
        vtkLogger.SetStderrVerbosity(vtkLogger.VERBOSITY_WARNING)
        self.assertEqual(self.messages.GetOutput().count(words), 1, self.messages.GetOutput())
        TestCase.setUp(self)

    def assert_alike(self, actual, expected, decibels=50):
        self.assertGreater(expected.std(), 5, "the picture is blank")
        psnr = 10 * np.log10(255**2 / max(np.mean((actual - expected) ** 2), 1e-9))
        self.assertGreaterEqual(psnr, decibels)
        return psnr

    def assert_unlike(self, first, second):
        self.assertGreater(np.abs(first - second).max(), 40)


def needs(what, present):
    return unittest.skipUnless(present, f"needs {what}")


def main():
    """Shows as skipped if any part was, unless TROCAR_TEST_WITHOUT names what that part needs."""
    result = unittest.main(exit=False, verbosity=2).result
    left_out = f"needs {os.environ.get('TROCAR_TEST_WITHOUT')}"
    if result.wasSuccessful() and any(reason != left_out for _, reason in result.skipped):
        sys.exit(SKIPPED)
    sys.exit(not result.wasSuccessful())
