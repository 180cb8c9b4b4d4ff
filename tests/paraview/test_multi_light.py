"""The Lamp source and the MultiLight filter."""

import tempfile

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from paraview import simple
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonDataModel import vtkPolyData

import scans
import support
from support import latest, point_array

MATT = {"GlobalAmbient": [0, 0, 0], "SpecularColor": [0, 0, 0]}


def ball(**properties):
    return simple.Sphere(Radius=1, ThetaResolution=60, PhiResolution=60, **properties)


def without_normals(source):
    bare = vtkPolyData()
    bare.CopyStructure(latest(source))
    return scans.as_source(bare)


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


class MultiLight(support.TestCase):
    def test_every_property_reaches_the_formula(self):
        position, eye, color = np.array([1, 2, 3]), np.array([3, 0, 4]), np.array([1, 0.5, 0.2])
        lamp = simple.Lamp(Position=list(position), FocalPoint=[0, 0, 1], Color=list(color))
        support.assign(lamp, Intensity=1.5, ConeAngle=20, Exponent=7, Attenuation=[0.5, 0.1, 0.05])
        lamp.Ambient = [0.1, 0.2, 0.3]
        sun = simple.Lamp(Position=[-5, 0, 0], Positional=0, Intensity=0.25, Color=[0, 0, 0])
        lit = simple.MultiLight(
            Input=ball(), Lights=[lamp, sun], EyePosition=list(eye), Shininess=9
        )
        support.assign(lit, EmissionColor=[0.1, 0, 0], GlobalAmbient=[0, 0.2, 0.1])
        support.assign(lit, AmbientColor=[0.3, 0.4, 0.5], DiffuseColor=[0.5, 0.6, 0.7])
        lit.SpecularColor = [0.4, 0.3, 0.9]
        n = point_array(latest(lit), "Normals").astype(float)
        distance, to_light, to_eye = (
            np.linalg.norm(position - n, axis=1),
            unit(position - n),
            unit(eye - n),
        )
        cone = to_light @ unit(position - [0, 0, 1])
        share = (cone > np.cos(np.radians(20))) * cone**7 / np.polyval([0.05, 0.1, 0.5], distance)
        incidence = np.maximum((n * to_light).sum(axis=1), 0)
        mirrored = 2 * incidence[:, None] * n - to_light
        for model, cosine in (("Blinn", n * unit(to_light + to_eye)), ("Phong", mirrored * to_eye)):
            lit.Model = model
            gloss = np.maximum(cosine.sum(axis=1), 0) ** 9 * (incidence > 0)
            direct = np.outer(incidence, [0.5, 0.6, 0.7]) + np.outer(gloss, [0.4, 0.3, 0.9])
            expected = [0.1, 0.08, 0.05] + share[:, None] * (
                [0.03, 0.08, 0.15] + 1.5 * color * direct
            )
            assert_allclose(point_array(latest(lit), "Color"), 255 * expected.clip(0, 1), atol=0.6)
        assert_allclose(
            point_array(latest(lit), "Irradiance"),
            1.5 * share * incidence + 0.25 * np.maximum(-n[:, 0], 0),
            atol=1e-4,
        )
        self.assertGreater(support.field(latest(lit), "Seconds")[0], 0)

    def test_two_sided_lights_the_side_that_faces_the_eye(self):
        lit = simple.MultiLight(
            Input=simple.Plane(), Lights=simple.Lamp(Position=[0, 0, -1], Positional=0)
        )
        for two_sided, eye, expected in ((0, -5, 0), (1, -5, 1), (1, 5, 0)):
            support.assign(lit, TwoSided=two_sided, EyePosition=[0, 0, eye])
            assert_allclose(point_array(latest(lit), "Irradiance"), expected, atol=1e-6)

    def test_normals_are_computed_once_for_any_kind_of_surface(self):
        lamp = simple.Lamp(Positional=0)
        bare = without_normals(ball())
        expected = point_array(latest(simple.MultiLight(Input=ball(), Lights=lamp)), "Irradiance")
        for surface in (bare, simple.AppendDatasets(Input=bare), simple.TriangleStrips(Input=bare)):
            lit = simple.MultiLight(Input=surface, Lights=lamp)
            assert_allclose(point_array(latest(lit), "Irradiance"), expected, atol=0.03)
            normals = latest(lit).GetPointData().GetNormals()
            lamp.Intensity = 2
            self.assertIs(latest(lit).GetPointData().GetNormals(), normals)
            assert_allclose(point_array(latest(lit), "Irradiance"), 2 * expected, atol=0.06)
            lamp.Intensity = 1
        self.assertEqual(latest(bare).GetPointData().GetNumberOfArrays(), 0)

    def test_solids_are_lit_from_outside_even_if_mirrored_or_curved(self):
        mirrored = support.lumps()
        mirrored.SetDirectionMatrix(np.diag([-1, 1, 1]).flatten())
        cells = getattr(simple, "CellTypeSource", None) or simple.UnstructuredCellTypes
        for solid in (
            simple.AppendDatasets(Input=scans.as_source(mirrored)),
            cells(CellType="Quadratic Tet"),
        ):
            lit = latest(simple.MultiLight(Input=solid, Rig="Headlight"))
            heights = support.vtk_to_numpy(lit.GetPoints().GetData())[:, 2]
            self.assertGreater(point_array(lit, "Irradiance")[heights == heights.max()].min(), 0.3)
            self.assertLess(point_array(lit, "Irradiance")[heights == heights.min()].max(), 1e-6)

    def test_a_group_is_lit_as_a_whole(self):
        parts = [ball(), ball(Center=[3, 0, 1])]
        whole = simple.MultiLight(Input=simple.AppendGeometry(Input=parts), Rig="Surgical Lamp")
        group = simple.MultiLight(Input=simple.GroupDatasets(Input=parts), Rig="Surgical Lamp")
        merged = simple.MergeBlocks(Input=group, MergePoints=0)
        assert_allclose(*(point_array(latest(s), "Irradiance") for s in (merged, whole)), atol=1e-4)
        self.assertIsNone(latest(parts[0]).GetPointData().GetArray("Color"))

    def test_the_diffuse_colour_comes_from_an_array_only_when_asked(self):
        surface = vtkPolyData()
        surface.DeepCopy(latest(simple.Plane()))
        colors = np.array([[255, 0, 0], [0, 200, 0], [0, 0, 100], [9, 9, 9]], np.uint8)
        for name, values in (("bytes", colors), ("fractions", colors / 255)):
            array = numpy_to_vtk(values, deep=True)
            array.SetName(name)
            surface.GetPointData().AddArray(array)
        surface.GetPointData().SetActiveScalars("bytes")
        lit = simple.MultiLight(Input=scans.as_source(surface), Rig="Headlight", **MATT)
        assert_array_equal(point_array(latest(lit), "Color"), 204)
        for lit.DiffuseArray in ("bytes", "fractions"):
            assert_array_equal(point_array(latest(lit), "Color"), colors)
        with self.assert_reports('no point array of numbers named "lost"'):
            lit.DiffuseArray = "lost"
            latest(lit)

    def test_the_view_shows_the_colours_as_they_are(self):
        lamp = simple.Lamp(Position=[0, 1, 1], Positional=0, Color=[1, 0.6, 0.2])
        plane = simple.Plane()
        for surface in (
            plane,
            simple.AppendDatasets(Input=plane),
            simple.GroupDatasets(Input=plane),
        ):
            view = support.new_view(60, 60)
            lit = simple.MultiLight(Input=surface, Lights=lamp, DiffuseColor=[1, 1, 1], **MATT)
            display = simple.Show(lit, view)
            simple.ResetCamera(view)
            assert_allclose(support.screenshot(view)[30, 30, :3], [180, 108, 36], atol=1)
        simple.ColorBy(display, ("POINTS", "Irradiance"))
        display.LookupTable.RGBPoints = [0, 0, 0, 1, 1, 0, 0, 1]
        assert_allclose(support.screenshot(view)[30, 30, :3], [0, 0, 255], atol=1)

    def test_colours_survive_ply_and_state_files(self):
        lit = simple.MultiLight(
            Input=ball(), Lights=[simple.Lamp(Position=[1, 2, 3], Color=[1, 0.5, 0])]
        )
        expected = point_array(latest(lit), "Color").copy()
        with tempfile.TemporaryDirectory() as folder:
            for name in ("unseen", "shown"):
                simple.SaveData(f"{folder}/{name}.ply", lit)
                stored = simple.OpenDataFile(f"{folder}/{name}.ply")
                assert_array_equal(point_array(latest(stored), "RGB"), expected)
                simple.Show(lit, support.new_view(50, 50))
            simple.SaveData(f"{folder}/plain.ply", ball())
            self.assertIsNone(
                latest(simple.OpenDataFile(f"{folder}/plain.ply")).GetPointData().GetScalars()
            )
            simple.RenameSource("lit", lit)
            simple.SaveState(f"{folder}/state.pvsm")
            simple.ResetSession()
            simple.LoadState(f"{folder}/state.pvsm")
            assert_array_equal(point_array(latest(simple.FindSource("lit")), "Color"), expected)

    def test_bad_input_is_an_error_that_names_the_cause(self):
        for words, settings in (
            ("no normals, and no faces", {"Input": simple.Line()}),
            ("is not a surface", {"Input": simple.Wavelet()}),
            ("shininess", {"Input": ball(), "Shininess": -1}),
            (
                '"-1" in the column "Intensity"',
                {"Input": ball(), "Lights": simple.Lamp(Intensity=-1)},
            ),
            (
                "focal point must differ",
                {"Input": ball(), "Lights": simple.Lamp(Position=[0, 0, 0])},
            ),
        ):
            with self.assert_reports(words):
                self.assertEqual(latest(simple.MultiLight(**settings)).GetNumberOfPoints(), 0)

    def test_shear_warp_takes_the_same_lights(self):
        picture = simple.ShearWarpImage(
            Input=scans.as_source(support.lumps()), Ambient=0, Specular=0
        )
        support.assign(picture, ColorPoints=[0, 1, 1, 1], ImageSize=[64, 64])
        headlit = support.output(picture)
        picture.Lights = simple.Lamp(Position=[0, -1, 0], Positional=0, Color=[1, 0.5, 0])
        assert_allclose(support.output(picture), headlit * [1, 0.5, 0, 1], atol=2)
        picture.Lights = simple.Lamp(
            Position=[0, -99, 0], Intensity=0, Ambient=[0, 0, 1], Exponent=0
        )
        picture.Ambient = 0.25
        assert_allclose(support.output(picture)[32, 28], [64, 64, 128, 255], atol=3)


if __name__ == "__main__":
    support.main()
