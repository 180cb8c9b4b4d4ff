"""ShearWarpImage, as a script uses it."""

import tempfile

import numpy as np
from paraview import servermanager, simple
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkCommand

import scans
import support
from support import output, premultiplied

SETTINGS = {
    "ImageSize": [160, 120],
    "OpacityPoints": support.flat(support.OPACITY["tissue"]),
    "ColorPoints": support.flat(support.COLOR),
    "CameraPosition": [50, -70, 30],
    "CameraViewUp": [0, 0, 1],
}


def picture_of(image, **settings):
    return simple.ShearWarpImage(Input=scans.as_source(image), **{**SETTINGS, **settings})


def colors_of(image, **settings):
    return premultiplied(output(picture_of(image, **settings)))


class ImageFilter(support.TestCase):
    def test_defaults_frame_the_volume_and_save_as_png(self):
        picture = simple.ShearWarpImage(Input=simple.Wavelet())
        rgba = output(picture)
        self.assertEqual(rgba.shape, (512, 512, 4))
        self.assertGreater((rgba[..., 3] > 200).mean(), 0.4)
        self.assertFalse(rgba[[0, -1]].any() or rgba[:, [0, -1]].any())
        fields = servermanager.Fetch(picture).GetFieldData()
        self.assertGreater(fields.GetArray("Seconds").GetValue(0), 0)
        self.assertIn(fields.GetAbstractArray("Backend").GetValue(0), ("CPU", "CUDA"))
        with tempfile.TemporaryDirectory() as folder:
            simple.SaveData(f"{folder}/picture.png", picture)
            np.testing.assert_array_equal(support.read_png(f"{folder}/picture.png"), rgba)

    def test_cuda_either_runs_or_says_why_not(self):
        picture = simple.ShearWarpImage(Input=simple.Wavelet(), ImageSize=[160, 120])
        automatic = output(picture)
        backend = support.latest(picture).GetFieldData().GetAbstractArray("Backend").GetValue(0)
        picture.Backend = "CPU"
        self.assert_alike(output(picture), automatic)
        picture.Backend = "CUDA"
        if backend == "CUDA":
            np.testing.assert_array_equal(output(picture), automatic)
            return
        with self.assert_reports("CUDA cannot be used"):
            self.assertEqual(support.latest(picture).GetNumberOfPoints(), 0)

    def test_a_patients_left_is_on_the_right_of_the_default_picture(self):
        voxels = np.full((20, 20, 20), -1000, np.int16)
        voxels[14:18, 8:12, 14:18] = 1000
        image = scans.make_image(voxels)
        for x_direction, is_right in ((1, True), (-1, False)):
            image.SetDirectionMatrix(x_direction, 0, 0, 0, 1, 0, 0, 0, 1)
            rgba = output(simple.ShearWarpImage(Input=scans.as_source(image)))
            rows, columns = np.nonzero(rgba[..., 3])
            self.assertGreater(rows.min(), 256)
            self.assertTrue(np.all((columns > 256) == is_right))

    def test_every_preset_blend_and_quality_draws_something_of_its_own(self):
        picture = simple.ShearWarpImage(Input=scans.as_source(support.lumps()), ImageSize=[64, 64])
        automatic = output(picture)
        seen = {}
        for name in ("Preset", "BlendMode", "Quality"):
            for choice in getattr(picture, name).Available[1:]:
                setattr(picture, name, choice)
                self.assertGreater(output(picture)[..., 3].max(), 10, choice)
                seen[output(picture).tobytes()] = choice
            setattr(picture, name, getattr(picture, name).Available[0])
        self.assertEqual(len(seen), 16)
        self.assertEqual(seen[automatic.tobytes()], "CT Bone")

    def test_an_oblique_left_handed_scan_matches_its_resampled_copy(self):
        direction = np.linalg.qr(np.random.default_rng(1).normal(size=(3, 3)))[0]
        direction[:, 0] *= -np.sign(np.linalg.det(direction))
        spacing = (0.7, 0.8, 1.1)
        k, j, i = np.mgrid[-20:21, -28:29, -32:33]
        world = np.tensordot(direction * spacing, [i, j, k], axes=1)
        oblique = scans.make_image(support.lumps_at(*world), spacing)
        oblique.SetExtent(-32, 32, -28, 28, -20, 20)
        oblique.SetDirectionMatrix(direction.flatten())
        self.assert_alike(colors_of(oblique), colors_of(support.lumps()), 38)

    def test_every_scalar_type_gives_the_same_picture(self):
        voxels = np.random.default_rng(2).integers(0, 127, (9, 9, 9))
        maps = {"OpacityPoints": [40, 0, 127, 1], "ColorPoints": [0, 1, 0, 0, 127, 1, 1, 1]}
        expected = colors_of(scans.make_image(voxels.astype(np.uint8)), **maps)
        for code in "bhHiIlLqQfd":
            self.assert_alike(
                colors_of(scans.make_image(voxels.astype(code)), **maps), expected, 99
            )

    def test_cell_data_sits_between_the_points(self):
        points = support.lumps()
        cells = scans.make_image(np.zeros((42, 42, 42), np.uint8))
        cells.SetOrigin(-20.5, -20.5, -20.5)
        cells.GetCellData().AddArray(points.GetPointData().GetScalars())
        self.assert_alike(colors_of(cells, Scalars=["CELLS", "Values"]), colors_of(points), 45)

    def test_a_component_or_the_magnitude_can_be_chosen(self):
        image = support.lumps(np.float32)
        values = vtk_to_numpy(image.GetPointData().GetScalars()) + 1000
        vectors = numpy_to_vtk(np.stack([0.6 * values, -0.8 * values], axis=1), deep=True)
        vectors.SetName("Vectors")
        image.GetPointData().AddArray(vectors)
        white = {"ColorPoints": [0, 1, 1, 1]}
        expected = colors_of(image, OpacityPoints=[0, 0, 1000, 1], **white)
        for component, low, high in ((-1, 1000, 2000), (0, 600, 1200)):
            actual = colors_of(
                image,
                Scalars="Vectors",
                Component=component,
                OpacityPoints=[low, 0, high, 1],
                **white,
            )
            self.assert_alike(actual, expected, 45)

    def test_cropping_matches_a_subset(self):
        source = scans.as_source(support.lumps())
        subset = simple.ExtractSubset(Input=source, VOI=[0, 20, 15, 40, 0, 40])
        expected = output(simple.ShearWarpImage(Input=subset, Shade=0, **SETTINGS))
        actual = colors_of(
            support.lumps(), Shade=0, UseCropping=1, CroppingBounds=[-20, 0, -5, 20, -20, 20]
        )
        self.assert_alike(actual, premultiplied(expected), 38)

    def test_blanked_voxels_are_left_out(self):
        ball = simple.Clip(Input=simple.Wavelet(), ClipType="Sphere", Invert=1)
        ball.ClipType.Radius = 8
        resampled = simple.ResampleToImage(Input=ball, SamplingDimensions=[40, 40, 40])
        picture = picture_of(support.lumps(), OpacityPoints=[0, 1], CameraPosition=[0, -50, 0])
        support.assign(
            picture,
            Input=resampled,
            Scalars="RTData",
            CameraParallelProjection=1,
            CameraParallelScale=10,
        )
        area = output(picture)[..., 3].sum() / 255 * (20 / 120) ** 2
        self.assertAlmostEqual(area / (np.pi * 64), 1, delta=0.05)

    def test_a_changed_input_is_drawn_afresh(self):
        wavelet = simple.Wavelet()
        settings = {**SETTINGS, "OpacityPoints": [150, 0, 250, 1]}
        picture = simple.ShearWarpImage(Input=wavelet, **settings)
        before = output(picture)
        wavelet.Maximum = 400
        self.assert_unlike(output(picture), before)
        self.assert_alike(
            output(picture), output(simple.ShearWarpImage(Input=wavelet, **settings)), 99
        )

    def test_bad_properties_give_a_message_and_an_empty_output(self):
        for words, settings in {
            "16384": {"ImageSize": [2_000_000_000, 5]},
            "Point 2 of the opacity map": {"OpacityPoints": [0, 0, 1, 80]},
            "view up": {"CameraViewUp": [50, -70, 30]},
            'named "Missing"': {"Scalars": "Missing"},
            "OpacityPoints has 3 numbers": {"OpacityPoints": [0, 0, 100]},
            "unit distance": {"OpacityUnitDistance": -1},
        }.items():
            picture = picture_of(support.lumps(), **settings)
            with self.assert_reports(words):
                picture.UpdatePipeline()
            self.assertEqual(picture.GetDataInformation().GetNumberOfPoints(), 0)

    def test_it_can_be_aborted_and_run_again(self):
        picture = picture_of(support.lumps(), ImageSize=[600, 600])
        algorithm = picture.GetClientSideObject()

        def abort(*_):
            algorithm.SetAbortExecute(algorithm.GetProgress() < 1)

        observer = algorithm.AddObserver(vtkCommand.ProgressEvent, abort)
        picture.UpdatePipeline()
        self.assertEqual(picture.GetDataInformation().GetNumberOfPoints(), 0)
        algorithm.RemoveObserver(observer)
        picture.Shade = 0
        self.assertGreater(output(picture).max(), 200)


if __name__ == "__main__":
    support.main()
