"""With Trocar loaded, ParaView's own filters, readers and writers keep a patient in place."""

import tempfile
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose
from paraview import simple
from vtkmodules.util.numpy_support import vtk_to_numpy

import scan_files
import scans
import site_jobs
import support
from support import latest

DIRECTIONS = {
    "half turn": np.diag([-1.0, -1, 1]),
    "oblique": scan_files.TURN,
    "mirrored": scan_files.TURN * [1, -1, 1],
}
SLOPE = np.array([1, 2, -3.0])


def ramp(direction):
    """Each value tells where it belongs."""
    image = scans.make_image(np.zeros((12, 14, 16), np.float32), (1, 1.5, 2))
    image.SetOrigin(7, -4, 3)
    image.SetExtent(2, 17, 0, 13, 0, 11)
    image.SetDirectionMatrix(direction.ravel())
    support.point_array(image, "Values")[:] = points_of(image) @ SLOPE
    return image


def points_of(data):
    if data.IsA("vtkImageData"):
        return np.array([data.GetPoint(i) for i in range(data.GetNumberOfPoints())])
    return vtk_to_numpy(data.GetPoints().GetData())


def by_shape(kind, shape, source, centre):
    made = getattr(simple, kind)(Input=source, **{f"{kind}Type": shape})
    function = getattr(made, f"{kind}Type")
    if shape == "Plane":
        support.assign(function, Origin=centre, Normal=[1, 0.2, 0])
    else:
        support.assign(function, Center=centre, Radius=5)
    return made


class StockFilters(support.TestCase):
    def assert_in_place(self, data):
        arrays = data.GetPointData()
        values = vtk_to_numpy(arrays.GetArray("Values") or arrays.GetArray(0))
        self.assertGreater(data.GetNumberOfPoints(), 20)
        assert_allclose(values, points_of(data) @ SLOPE, atol=0.02)

    def test_filters_leave_each_value_in_its_place(self):
        for name, direction in DIRECTIONS.items():
            image = ramp(direction)
            source, centre = scans.as_source(image), list(image.GetCenter())
            middle = centre @ SLOPE
            made = [
                simple.Contour(Input=source, Isosurfaces=[middle], ComputeScalars=1),
                simple.IsoVolume(Input=source, ThresholdRange=[middle - 5, middle + 5]),
                simple.Threshold(Input=source, LowerThreshold=middle, UpperThreshold=1e3),
                simple.ExtractSubset(Input=source, VOI=[5, 15, 3, 12, 1, 9], SampleRateI=2),
                simple.ImageShrink(Input=source, ShrinkFactors=[2, 2, 3], Averaging=0),
                simple.ExtractSurface(Input=source),
                *(
                    by_shape(kind, shape, source, centre)
                    for kind in ("Clip", "Slice")
                    for shape in ("Plane", "Sphere")
                ),
            ]
            for each in made:
                with self.subTest(name, filter=each.GetXMLLabel()):
                    self.assert_in_place(latest(each))
            for each in (simple.Median(Input=source), simple.GradientMagnitude(Input=source)):
                with self.subTest(name, filter=each.GetXMLLabel()):
                    assert_allclose(points_of(latest(each)), points_of(image), atol=1e-6)
            with self.subTest(name, filter="normals"):
                normals = support.point_array(latest(made[0]), "Normals")
                assert_allclose(normals @ SLOPE, -np.linalg.norm(SLOPE), atol=0.01)

    def test_a_saved_scan_keeps_its_place_or_is_refused(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for name, direction in {"straight": np.eye(3), **DIRECTIONS}.items():
            for extension in ("mhd", "vtk"):
                path = folder / f"{name}.{extension}"
                with self.subTest(path.name):
                    with site_jobs.quietly() as said:
                        simple.SaveData(str(path), scans.as_source(ramp(direction)))
                    if name != "straight" and "Nothing was saved" in said.GetOutput():
                        self.assertFalse(path.exists())
                        continue
                    back = latest(simple.OpenDataFile(str(path)))
                    self.assert_in_place(back)

    def test_a_file_with_no_orientation_keeps_its_stock_reader(self):
        path = Path(self.enterContext(tempfile.TemporaryDirectory())) / "plain.mha"
        support.write_image(support.lumps(), path)
        self.assertEqual(simple.OpenDataFile(str(path)).PointData.keys(), ["MetaImage"])

    def test_an_operated_scan_is_not_saved_over_its_original(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for name, options in (("a.mhd", {}), ("a.vtk", {}), ("a.vti", {"DataMode": "Binary"})):
            path = folder / name
            simple.SaveData(str(path), scans.as_source(support.lumps()), **options)
            original = path.read_bytes()
            pulled = simple.ChainMail(Input=simple.OpenDataFile(str(path)), Anchor="None")
            pulled.Pulls = [-4, 0, -2, 0, 0, 3, 1.5]
            with self.subTest(name), self.assert_reports("the file which the scan is read from"):
                simple.SaveData(str(path), pulled)
            self.assertEqual(path.read_bytes(), original)


if __name__ == "__main__":
    support.main()
