"""NFFReader and the RayTrace filter."""

import tempfile
import unittest
from pathlib import Path

import numpy as np
from paraview import simple
from vtkmodules.vtkCommonDataModel import vtkDataSetAttributes, vtkMultiBlockDataSet, vtkPolyData

import scans
import support
from support import assign, field, latest, output

SCENES = support.ROOT / "scenes"
FROM_ABOVE = {
    "CameraPosition": [0, 0, 9],
    "CameraParallelProjection": 1,
    "CameraParallelScale": 2,
    "ImageSize": [40, 40],
    "Sampling": "Center",
}


def scene(name="still-life"):
    return simple.OpenDataFile(str(SCENES / f"{name}.nff"))


def small(source, **properties):
    return output(simple.RayTrace(Input=source, ImageSize=[160, 120], **properties))


def square(left, right, z):
    return simple.Plane(Origin=[left, -3, z], Point1=[right, -3, z], Point2=[left, 3, z])


class SoftShadows(support.TestCase):
    """A floor at z = 0 is seen from above, and a pixel is 0.04 wide."""

    ACROSS = (np.arange(100) + 0.5) / 25 - 2

    def floor_beside(self, obstacle, **properties):
        picture = simple.RayTrace(Input=simple.GroupDatasets(Input=[square(-3, 3, 0), obstacle]))
        assign(picture, **FROM_ABOVE | {"ImageSize": [100, 100], "Sampling": "Adaptive"})
        assign(picture, Specular=0, **properties)
        return output(picture)[50, :, 0] / 255

    def test_a_penumbra_is_the_part_of_the_lamp_that_shows_past_an_edge(self):
        offset = np.clip((self.ACROSS - 1) / 0.5, -1, 1)
        expected = 1 - (np.arccos(offset) - offset * np.sqrt(1 - offset**2)) / np.pi
        lamp = {"Position": [3, 0, 1000], "FocalPoint": [3, 0, 0]}
        angle = np.degrees(2 * np.arctan(0.05))
        for own, rest in (
            ({"Radius": 49.5}, {}),
            ({"Radius": 50, "Positional": 0}, {}),
            ({}, {"LampAngle": angle}),
        ):
            roof, light = square(-9, 1, 10), simple.Lamp(**lamp | own)  # above the camera
            seen = self.floor_beside(roof, Lights=light, Ambient=0, Diffuse=1, **rest)
            self.assertLess(abs(seen - expected).max(), 0.08)

    def test_a_ball_occludes_its_share_of_the_sky(self):
        ball = simple.Sphere(Center=[-1, 0, 1], Radius=0.8, ThetaResolution=64, PhiResolution=64)
        hidden = 0.8**2 / np.hypot(self.ACROSS + 1, 1) ** 3
        settings = {"Ambient": 1, "Diffuse": 0, "AmbientOcclusion": 0.9}
        seen = self.floor_beside(ball, OcclusionDistance=9, **settings)
        self.assertLess(abs(seen - (1 - 0.9 * hidden))[47:].max(), 0.04)
        self.assertGreater(self.floor_beside(ball, OcclusionDistance=0.3, **settings).min(), 0.99)


class Reader(support.TestCase):
    def setUp(self):
        super().setUp()
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def test_a_scene_is_coloured_triangles(self):
        (self.folder / "A.NFF").write_text("f 1 .2 0 .9 .1 7\np 5 0 0 0 2 0 0 2 2 0 1 1 0 0 2 0")
        reader = simple.OpenDataFile(str(self.folder / "A.NFF"))
        cells = latest(reader).GetCellData()
        self.assertEqual(cells.GetScalars().GetTuple(2), (255, 51, 0, 255))
        np.testing.assert_allclose(cells.GetArray("Material").GetTuple(2), (0.9, 0.1, 7, 0, 1))
        self.assertGreater(field(latest(reader), "Seconds")[0], 0)
        total = latest(simple.IntegrateVariables(Input=reader)).GetCellData().GetArray("Area")
        self.assertAlmostEqual(total.GetValue(0), 3)

    def test_an_error_names_the_file_and_line_and_the_reader_recovers(self):
        (self.folder / "100%s.nff").write_text("s 0 0 0 1\ntorus 1 2")
        with self.assert_reports('"100%s.nff". Line 2: "torus"'):
            reader = simple.NFFReader(FileName=str(self.folder / "100%s.nff"))
            self.assertEqual(latest(reader).GetNumberOfCells(), 0)
        with self.assert_reports("No such file"):
            reader.FileName = str(self.folder / "none.nff")
            reader.UpdatePipeline()
        picture = simple.RayTrace(Input=reader, ImageSize=[20, 20])
        with self.assert_reports("there is no picture"):
            self.assertEqual(latest(picture).GetNumberOfPoints(), 0)
        reader.FileName = str(SCENES / "lens.nff")
        self.assertGreater(latest(reader).GetNumberOfCells(), 0)
        self.assertEqual(latest(picture).GetNumberOfPoints(), 400)

    def test_spheres_are_exact_until_a_filter_moves_them(self):
        (self.folder / "ball.nff").write_text("s 0 0 0 1\n" + "s 0 0 -90 1\n" * 70000)
        reader = simple.NFFReader(FileName=str(self.folder / "ball.nff"))
        simple.SaveData(str(self.folder / "ball.vtp"), reader, DataMode="Binary")

        def area(source):
            picture = simple.RayTrace(Input=source, **FROM_ABOVE)
            picture.ImageSize = [100, 100]
            return field(latest(picture), "EyeHitRays")[0] / 25**2

        self.assertAlmostEqual(area(reader), np.pi, delta=0.03)
        self.assertAlmostEqual(area(simple.Elevation(Input=reader)), np.pi, delta=0.03)
        saved = simple.OpenDataFile(str(self.folder / "ball.vtp"))
        self.assertAlmostEqual(area(saved), np.pi, delta=0.03)
        moved = simple.Transform(Input=reader)
        moved.Transform.Scale = [1.5, 1, 1]
        self.assertAlmostEqual(area(moved), 2 * 1.5, delta=0.1)

    def test_changed_geometry_keeps_its_materials_lights_and_camera(self):
        reader = scene()
        exact, changed = small(reader), small(simple.Shrink(Input=reader, ShrinkFactor=1))
        self.assertFalse(np.array_equal(changed, exact))
        self.assert_alike(changed, exact, 30)
        turned = simple.Transform(Input=reader)
        turned.Transform.Rotate = [0, 0, 20]
        colors = [latest(source).GetCellData().GetArray("Color") for source in (reader, turned)]
        self.assertEqual(colors[0].GetTuple(0), colors[1].GetTuple(0))


class Filter(support.TestCase):
    def test_the_first_apply_takes_the_files_settings(self):
        reader = scene()
        picture = simple.RayTrace(Input=reader)
        with tempfile.TemporaryDirectory() as folder:
            simple.SaveData(f"{folder}/picture.png", picture)
            saved = support.read_png(f"{folder}/picture.png")
        self.assertEqual(saved.shape, (480, 640, 4))
        np.testing.assert_allclose(saved[-1, 0], np.array([0.55, 0.68, 0.85, 1]) * 255, atol=0.6)
        for name in ("EyeHitRays", "ReflectionRays", "RefractionRays", "ShadowRays", "Seconds"):
            self.assertGreater(field(latest(picture), name)[0], 0)
        picture.Background = [0, 0, 0, 0]
        self.assertEqual(output(picture)[-1, 0, 3], 0)

    def test_each_setting_has_an_effect_and_can_be_undone(self):
        picture = simple.RayTrace(Input=scene(), ImageSize=[160, 120])
        plain = output(picture)
        for name, value in {
            "MaxDepth": 1,
            "Shadows": 0,
            "Opacity": 0.3,
            "Reflection": 0.9,
            "Fresnel": 1,
            "LampAngle": 20,
            "AmbientOcclusion": 1,
            "Sampling": "Center",
            "CameraPosition": [5, 5, 5],
            "Materials": [0, 1, 0, 0, 1, 0, 0, 1],
        }.items():
            setattr(picture, name, value)
            self.assert_unlike(output(picture), plain)
            picture.GetProperty(name).SMProperty.ResetToXMLDefaults()
            picture.UpdateVTKObjects()
            np.testing.assert_array_equal(output(picture), plain, name)

    @unittest.skipUnless((support.DATA / "nff").exists(), "needs TROCAR_DATA")
    def test_the_benchmark_gives_haines_counts(self):
        reader = simple.OpenDataFile(str(support.DATA / "nff/mount.nff"))
        picture = latest(simple.RayTrace(Input=reader, Sampling="SPD"))
        names = ("EyeHitRays", "ReflectionRays", "RefractionRays", "ShadowRays")
        counts = [field(picture, name)[0] for name in names]
        np.testing.assert_allclose(counts, (173125, 354769, 354769, 412922), rtol=0.01)

    def test_a_group_has_a_material_for_each_block_and_real_shadows(self):
        group = simple.GroupDatasets(Input=[square(-3, 3, 0), square(-3, 0, 1)])
        sun = simple.Lamp(Position=[-1, 0, 1], Positional=0, Intensity=2**0.5)
        picture = simple.RayTrace(Input=group, Lights=sun, **FROM_ABOVE)
        assign(picture, Ambient=0.1, Diffuse=0.5, Specular=0, Materials=[1, 0, 1, 0, 0.2, 0, 0, 1])
        expected = 255 * np.array([0.8 * 0.5, 0.5, 0.6])
        np.testing.assert_allclose(output(picture)[17, [10, 25, 35], 0], expected, atol=1)

    def test_any_surface_is_framed_and_takes_colours_from_an_array(self):
        ball = simple.Sphere(Center=[1e6, 0, 0], ThetaResolution=40, PhiResolution=40)
        plain = small(ball)
        self.assertEqual((plain[60, 80, 3], plain[0, 0, 3]), (255, 0))
        for same in (simple.TriangleStrips(Input=ball), simple.AppendDatasets(Input=[ball])):
            self.assert_alike(small(same), plain)
        green = simple.Calculator(Input=ball, ResultArrayName="Paint", Function="jHat")
        self.assert_alike(small(green, ColorArray="Paint"), small(ball, Color=[0, 1, 0]))
        volume = simple.Wavelet()
        for source in (volume, simple.Contour(volume, ContourBy="RTData", Isosurfaces=[150])):
            self.assertEqual(small(source)[60, 80, 3], 255)

    def test_hidden_cells_are_left_out_and_empty_blocks_keep_their_numbers(self):
        half = vtkPolyData()
        half.DeepCopy(latest(simple.Plane(XResolution=2)))
        half.AllocateCellGhostArray().SetValue(0, vtkDataSetAttributes.HIDDENCELL)
        group = vtkMultiBlockDataSet()
        group.SetBlock(1, half)
        picture = simple.RayTrace(Input=scans.as_source(group), **FROM_ABOVE)
        picture.Materials = [1, 0, 1, 0, 1, 0, 0, 1]
        left, right = output(picture)[20, [17, 22]]
        self.assertEqual((left[3], right[3], right[0]), (0, 255, 0))

    def test_an_empty_input_gives_the_background(self):
        nothing = simple.Clip(Input=simple.Sphere(), ClipType="Plane")
        nothing.ClipType.Origin = [-9, 0, 0]
        self.assertTrue((small(nothing, Background=[1, 0, 0, 1]) == [255, 0, 0, 255]).all())

    def test_cuda_either_runs_or_says_why_not(self):
        picture = simple.RayTrace(Input=scene(), ImageSize=[160, 120])
        automatic = output(picture)
        backend = latest(picture).GetFieldData().GetAbstractArray("Backend").GetValue(0)
        picture.Backend = "CPU"
        self.assert_alike(output(picture), automatic, 40)
        picture.Backend = "CUDA"
        if backend == "CUDA":
            np.testing.assert_array_equal(output(picture), automatic)
            return
        with self.assert_reports("CUDA cannot be used"):
            self.assertEqual(latest(picture).GetNumberOfPoints(), 0)

    def test_bad_settings_are_reported_and_leave_nothing(self):
        for words, properties in {
            "no faces": {"Input": simple.Line()},
            "MaxDepth is 0": {"MaxDepth": 0},
            "opacity is 2": {"Opacity": 2},
            "image size": {"ImageSize": [99999, 1]},
            "for block 1": {"Materials": [1, 1, 1, 1, 1, 0, 0, 1]},
            "each row needs 8": {"Materials": [0, 1]},
            '"Paint"': {"ColorArray": "Paint"},
        }.items():
            with self.assert_reports(words):
                picture = simple.RayTrace(**{"Input": simple.Sphere(), **properties})
                self.assertEqual(latest(picture).GetNumberOfPoints(), 0)


class Shadows(support.TestCase):
    def test_multi_light_hides_the_floor_under_a_roof_of_any_kind(self):
        floor = square(-3, 3, 0)
        assign(floor, XResolution=12, YResolution=2)
        roof = simple.Plane(Origin=[-9, -9, 1], Point1=[0.2, -9, 1], Point2=[-9, 9, 1])
        sun = simple.Lamp(Position=[-1, 0, 1], Positional=0, Intensity=2**0.5)
        for lower in (floor, simple.AppendDatasets(Input=[floor]), simple.TriangleStrips(floor)):
            group = simple.GroupDatasets(Input=[lower, roof])
            lit = simple.MultiLight(Input=group, Lights=sun)
            for lit.Shadows in (1, 0, 1):
                merged = latest(simple.MergeBlocks(Input=lit))
                x, _, z = support.vtk_to_numpy(merged.GetPoints().GetData()).T
                expected = (x > 1.2) | (z > 0) | (not lit.Shadows)
                np.testing.assert_allclose(
                    support.point_array(merged, "Irradiance"), expected, 1e-4
                )


if __name__ == "__main__":
    support.main()
