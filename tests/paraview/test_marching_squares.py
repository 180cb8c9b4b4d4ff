"""MarchingSquares and Metaballs, against VTK, contourpy and formulas."""

import importlib.util
import tempfile
import unittest

import numpy as np
from paraview import simple
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonDataModel import vtkDataSetAttributes
from vtkmodules.vtkFiltersCore import vtkFlyingEdges2D

import scans
import support
from support import assign, field, latest


def source_of(values):
    return scans.as_source(scans.make_image(np.ascontiguousarray(values)))


def points(data):
    return vtk_to_numpy(data.GetPoints().GetData())


def cells(data):
    """The positions of the corners of each segment or triangle."""
    array = data.GetPolys() if data.GetNumberOfPolys() else data.GetLines()
    corners = vtk_to_numpy(array.GetConnectivityArray())
    return points(data)[corners.reshape(array.GetNumberOfCells(), -1)]


def areas(data):
    a, b, c = cells(data).transpose(1, 0, 2)
    return np.linalg.norm(np.cross(b - a, c - a), axis=1) / 2


def column(contours, name):
    return vtk_to_numpy(latest(contours, 1).GetColumnByName(name))


def cell_array(data, name):
    return vtk_to_numpy(data.GetCellData().GetArray(name))


class Peers(support.TestCase):
    def setUp(self):
        super().setUp()
        self.balls = simple.Metaballs(Dimensions=[700, 500], NumberOfBalls=25, Radius=0.05)
        self.values = support.voxels(latest(self.balls), "Field")[0]

    def test_segments_are_those_of_flying_edges(self):
        peer = vtkFlyingEdges2D()
        peer.SetInputData(latest(self.balls))
        peer.SetValue(0, 1)
        peer.Update()
        ours = latest(simple.MarchingSquares(Input=self.balls, Values=[1], JoinLines=0))

        def middles(data):
            middle = cells(data).mean(axis=1, dtype=float)
            return middle[np.lexsort(np.floor(middle).T)]

        np.testing.assert_allclose(middles(ours), middles(peer.GetOutput()), atol=1e-3)

    @unittest.skipUnless(importlib.util.find_spec("contourpy"), "needs contourpy")
    def test_bands_have_contourpys_areas_regions_and_holes(self):
        import contourpy

        generator = contourpy.contour_generator(z=self.values, fill_type="OuterOffset")
        bands = simple.MarchingSquares(Input=self.balls, Mode="Bands", Values=[0.6, 1, 1.5])
        for low, high in ((0.6, 1), (1, 1.5)):
            expected = []
            for ring, offsets in zip(*generator.filled(low, high), strict=True):
                twice = ring[:-1, 0] * ring[1:, 1] - ring[:-1, 1] * ring[1:, 0]
                expected.append((np.delete(twice, offsets[1:-1] - 1).sum() / 2, len(offsets) - 2))
            found = np.column_stack([column(bands, "Area"), column(bands, "Holes")])
            found = found[column(bands, "Value") == low]
            np.testing.assert_allclose(sorted(found.tolist()), sorted(expected), rtol=1e-6)
            mesh = latest(bands)
            area = areas(mesh)[cell_array(mesh, "Value") == low].sum()
            self.assertAlmostEqual(area, found[:, 0].sum(), 5)

    def test_merging_leaves_under_a_fifth_of_the_triangles(self):
        filled = simple.MarchingSquares(Input=self.balls, Mode="Filled")
        merged = areas(latest(filled))
        filled.MergeCells = 0
        self.assertLess(5 * len(merged), len(areas(latest(filled))))
        self.assertAlmostEqual(merged.sum(), areas(latest(filled)).sum(), 5)

    def test_the_balls_move_with_time_and_come_back(self):
        contours, found = simple.MarchingSquares(Input=self.balls, Values=[1]), []
        for time in (0, 0.3, 1):
            contours.UpdatePipeline(time)
            found.append(field(contours.GetClientSideObject().GetOutputDataObject(0), "Volumes")[0])
        self.assertNotAlmostEqual(found[0], found[1], 0)
        self.assertAlmostEqual(found[0], found[2], 2)


class Volumes(support.TestCase):
    def ball(self):
        """Of radius 12 mm around (100, 50, -20), on a left-handed grid that starts elsewhere."""
        k, j, i = np.mgrid[-10:11, -20:21, -30:31]
        image = scans.make_image(12 - np.sqrt((i * 0.5) ** 2 + (j * 0.75) ** 2 + (k * 1.5) ** 2))
        image.SetExtent(-30, 30, -20, 20, -10, 10)
        image.SetSpacing(0.5, 0.75, 1.5)
        image.SetOrigin(100, 50, -20)
        image.SetDirectionMatrix([0, 0.6, 0.8, 1, 0, 0, 0, -0.8, 0.6])
        return scans.as_source(image)

    def test_a_ball_has_its_place_and_volume_along_each_axis(self):
        contours = simple.MarchingSquares(Input=self.ball(), Values=[0, 6])
        for contours.SliceAxis in "KJI":
            data = latest(contours)
            radii = np.linalg.norm(points(data) - [100, 50, -20], axis=1)
            self.assertLess(np.minimum(abs(radii - 12), abs(radii - 6)).max(), 0.06)
            np.testing.assert_array_equal(field(data, "Values"), [0, 6])
            expected = 4 / 3 * np.pi * np.array([12, 6]) ** 3
            np.testing.assert_allclose(field(data, "Volumes"), expected, rtol=0.03)

    def test_slices_are_numbered_as_in_the_extent(self):
        contours = simple.MarchingSquares(Input=self.ball(), Values=[0], Slices=[-4, 5, 4])
        np.testing.assert_array_equal(cell_array(latest(contours), "Slice"), [-4, 0, 4])
        np.testing.assert_array_equal(column(contours, "Slice"), [-4, 0, 4])
        np.testing.assert_allclose(column(contours, "Centroid")[1], [100, 50, -20], atol=1e-6)
        for name, expected in {"Diameter": 24, "Perimeter": 24 * np.pi, "Mean": 4}.items():
            np.testing.assert_allclose(column(contours, name)[1], expected, rtol=0.02)
        contours.Measure = 0
        self.assertEqual(latest(contours, 1).GetNumberOfRows(), 0)

    def test_the_first_apply_outlines_bone_in_a_ct(self):
        data = latest(simple.MarchingSquares(Input=scans.as_source(support.lumps())))
        self.assertEqual(set(cell_array(data, "Value")), {300})
        self.assertLess(abs(support.lumps_at(*points(data).T) - 300).max(), 20)
        self.assertGreater(field(data, "Seconds")[0], 0)

    def test_an_image_in_any_plane_of_points_or_cells(self):
        square = np.pad(np.ones((4, 6)), 2)
        for axis in range(3):
            source = source_of(np.expand_dims(square, axis))
            for data, area in ((source, 23.5), (simple.PointDatatoCellData(Input=source), 22)):
                contours = simple.MarchingSquares(Input=data, Mode="Filled", Values=[0.5])
                self.assertEqual(list(column(contours, "Area")), [area])
                self.assertEqual(np.ptp(points(latest(contours))[:, 2 - axis]), 0)

    def test_labels_share_their_boundary(self):
        labels = np.zeros((1, 6, 9), np.int32)
        labels[0, 1:5, 1:4], labels[0, 1:5, 4:8] = 7, 100000
        contours = simple.MarchingSquares(Input=source_of(labels), Mode="Labels")
        data = latest(contours)
        self.assertEqual(len(np.unique(points(data), axis=0)), data.GetNumberOfPoints())
        np.testing.assert_allclose(field(data, "Volumes"), [12 - 0.25, 16 - 0.25])
        contours.BackgroundLabel = -1
        self.assertAlmostEqual(areas(latest(contours)).sum(), 5 * 8)

    def test_blanked_samples_are_holes(self):
        image = scans.make_image(np.ones((1, 9, 9), np.int16))
        image.AllocatePointGhostArray().SetValue(40, vtkDataSetAttributes.HIDDENPOINT)
        contours = simple.MarchingSquares(Input=scans.as_source(image), Mode="Filled", Values=[1])
        self.assertEqual((column(contours, "Area")[0], column(contours, "Holes")[0]), (60, 1))

    def test_a_band_up_to_infinity_survives_a_state_file(self):
        path = f"{self.enterContext(tempfile.TemporaryDirectory())}/bands.pvsm"
        values = [-np.inf, 150, np.inf]
        bands = simple.MarchingSquares(Input=simple.Wavelet(), Mode="Bands", Values=values)
        volumes = list(support.field(latest(bands), "Volumes"))
        self.assertAlmostEqual(sum(volumes), 20 * 20 * 21, 2)
        simple.SaveState(path)
        support.clear_session()
        simple.LoadState(path)
        again = next(s for s in simple.GetSources().values() if hasattr(s, "Values"))
        self.assertEqual(list(support.field(latest(again), "Volumes")), volumes)

    def test_the_rest_of_the_slices_and_a_seed_at_the_origin(self):
        mask = np.zeros((6, 10, 10), "u1")
        mask[1:5, 2:8, 2:8] = 1
        image = scans.as_source(scans.make_image(mask))
        image.UpdatePipeline()
        for properties, slices in (
            ({"Slices": [2, -1, 1], "Values": [0.5]}, [2, 3, 4]),
            ({"Mode": "Region", "SeedPoint": [0, 0, 0], "Values": [0, 0]}, [0]),
            ({"Mode": "Region"}, [3]),
        ):
            contours = simple.MarchingSquares(Input=image, **properties)
            self.assertEqual(list(column(contours, "Slice")), slices)

    def test_a_region_with_no_edge_gives_no_number(self):
        noise = np.random.default_rng(1).normal(40, 8, (1, 80, 80))
        slope = np.broadcast_to(np.arange(80.0), (1, 80, 80))
        for values in (noise + slope - 60, slope.copy()):
            source = scans.as_source(scans.make_image(values))
            contours = simple.MarchingSquares(Input=source, Mode="Region", SeedPoint=[40, 40, 0])
            with self.assert_reports("There is no edge"):
                self.assertEqual(latest(contours, 1).GetNumberOfRows(), 0)

    def test_a_label_says_only_what_was_measured(self):
        contours = simple.MarchingSquares(Input=self.ball(), Values=[0], Measure=0)
        label = simple.RegionLabel(Input=simple.OutputPort(contours, 1))
        self.assertEqual(latest(label).GetValue(0, 0).ToString(), "Not measured")
        contours.Measure = 1
        area = float(latest(label).GetValue(0, 0).ToString().split()[1])
        self.assertAlmostEqual(area, column(contours, "Area").max(), delta=0.5)
        with self.assert_reports("lacks Area"):
            latest(simple.RegionLabel(Input=simple.Histogram(Input=self.ball())))

    def test_bad_settings_are_reported_and_leave_nothing(self):
        for words, properties in {
            "at least two": {"Mode": "Bands", "Values": [1]},
            "is NaN": {"Values": [np.nan]},
            "Choose from -10 to 10": {"Slices": [11, 20, 1]},
            "step": {"Slices": [0, -1, 0]},
        }.items():
            contours = simple.MarchingSquares(Input=self.ball())
            self.assertGreater(latest(contours).GetNumberOfCells(), 0)
            with self.assert_reports(words):
                assign(contours, **properties)
                self.assertEqual(latest(contours).GetNumberOfCells(), 0)
                self.assertEqual(latest(contours, 1).GetNumberOfRows(), 0)
        with self.assert_reports("image size"):
            self.assertEqual(latest(simple.Metaballs(Dimensions=[0, 5])).GetNumberOfPoints(), 0)


if __name__ == "__main__":
    support.main()
