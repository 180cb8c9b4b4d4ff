"""The Shear-Warp representation in a view."""

import runpy
import tempfile

import numpy as np
from paraview import simple, smstate

import scans
import support
from support import screenshot


class Representation(support.TestCase):
    def setUp(self):
        super().setUp()
        self.source = scans.as_source(support.lumps())
        self.view = support.new_view(240, 200)
        support.aim(self.view, self.source, 30)

    def show(self, **properties):
        display = support.show(self.source, self.view)
        support.assign(display, **properties)
        return display

    def show_plane(self, y, **properties):
        plane = simple.Plane(Origin=[-30, y, -30], Point1=[30, y, -30], Point2=[-30, y, 30])
        return simple.Show(plane, self.view, Ambient=1, Diffuse=0, **properties)

    def test_choosing_it_shows_a_picture_at_once(self):
        simple.Show(self.source, self.view).Representation = "Shear-Warp"
        self.assertGreater((screenshot(self.view).max(axis=2) > 60).mean(), 0.1)

    def test_choosing_it_leaves_prepared_maps_alone(self):
        colors = simple.GetColorTransferFunction("Values")
        colors.RescaleTransferFunction(0, 40)
        colors.ScalarRangeInitialized = 1
        simple.Show(self.source, self.view).Representation = "Shear-Warp"
        self.assertEqual((colors.RGBPoints[0], colors.RGBPoints[-4]), (0, 40))

    def test_it_draws_what_the_filter_draws(self):
        display = self.show()
        picture = simple.ShearWarpImage(
            Input=self.source,
            ImageSize=[240, 200],
            Shade=0,
            OpacityPoints=support.flat(support.OPACITY["tissue"]),
            ColorPoints=support.flat(support.COLOR),
        )
        support.aim(picture, self.source, 30)
        for name, value in (
            ("GradientOpacityPoints", [50, 0, 900, 1]),
            ("InterpolationType", "Nearest"),
            ("BlendMode", "Maximum"),
        ):
            before = screenshot(self.view)
            setattr(display, name, value)
            setattr(picture, name, value)
            self.assert_unlike(screenshot(self.view), before)
            self.assert_alike(screenshot(self.view), support.premultiplied(support.output(picture)))

    def test_the_maps_drive_it(self):
        display = self.show()
        display.LookupTable.RGBPoints = [-1000, 0, 1, 0, 1000, 0, 1, 0]
        self.assertEqual(list(screenshot(self.view).max(axis=(0, 1))), [0, 255, 0])
        display.ScalarOpacityFunction.Points = [-1000, 0, 0.5, 0, 1000, 0, 0.5, 0]
        self.assertFalse(screenshot(self.view).any())
        display.SetScalarBarVisibility(self.view, True)
        self.assertTrue(screenshot(self.view).any())

    def test_log_scales_follow_their_formula(self):
        self.source = scans.as_source(scans.make_image(np.full((9, 9, 9), 10.0)))
        support.aim(self.view, self.source, 10)
        display = self.show(BlendMode="Maximum")
        support.assign(display.LookupTable, RGBPoints=[0.01, 0, 0, 0, 1000, 1, 1, 1], UseLogScale=1)
        support.assign(
            display.ScalarOpacityFunction, Points=[1, 0, 0.5, 0, 100, 0.8, 0.5, 0], UseLogScale=1
        )
        self.assertAlmostEqual(screenshot(self.view)[100, 120, 0], 255 * 0.6 * 0.4, delta=2)

    def test_categories_colour_a_label_map(self):
        labels = np.zeros((20, 20, 20), np.uint8)
        labels[3:17, 3:17, 3:10], labels[3:17, 3:17, 10:17] = 1, 3
        self.source = scans.as_source(scans.make_image(labels))
        support.aim(self.view, self.source, 10)
        display = self.show(InterpolationType="Nearest")
        display.ScalarOpacityFunction.Points = [0, 0, 0.5, 0, 1, 1, 0.5, 0]
        display.LookupTable.InterpretValuesAsCategories = 1
        display.LookupTable.Annotations = ["3", "blue", "2", "green", "1", "red"]
        display.LookupTable.IndexedColors = [0, 0, 1, 0, 1, 0, 1, 0, 0]
        self.assertEqual(list(screenshot(self.view).max(axis=(0, 1))), [255, 0, 255])

    def test_a_surface_through_it_hides_what_lies_behind(self):
        self.show()
        self.show_plane(-2, AmbientColor=[0, 0, 1])
        for parallel in (0, 1):
            camera = {"CameraParallelProjection": parallel, "CameraParallelScale": 20}
            support.assign(self.view, **camera)
            picture = simple.ShearWarpImage(
                Input=self.source,
                ImageSize=[240, 200],
                Shade=0,
                OpacityPoints=support.flat(support.OPACITY["tissue"]),
                ColorPoints=support.flat(support.COLOR),
                Background=[0, 0, 1, 1],
                UseCropping=1,
                CroppingBounds=[-99, 99, -99, -2, -99, 99],
                **camera,
            )
            support.aim(picture, self.source, 30)
            middle = np.s_[20:-20, 30:-30, :3]
            self.assert_alike(screenshot(self.view)[middle], support.output(picture)[middle], 40)

    def test_translucent_geometry_changes_only_its_own_pixels(self):
        self.show(Shade=1)
        simple.Show(simple.Sphere(Center=[-5, -10, -3], Radius=5), self.view)
        before = screenshot(self.view)
        glass = simple.Show(simple.Sphere(Center=[0, 0, 19], Radius=3), self.view, Opacity=0.5)
        after = screenshot(self.view)
        self.assert_unlike(after[165:], before[165:])
        self.assert_alike(after[:165], before[:165])
        self.assertTrue(self.view.GetRenderer().GetUseDepthPeelingForVolumes())
        glass.Visibility = 0
        self.assert_alike(screenshot(self.view), before)

    def test_two_volumes_look_like_one_that_holds_both(self):
        z, y, x = np.mgrid[-24:25, -24:25, -24:25]
        ring = 700 - 150 * np.hypot(np.hypot(x, y) - 14, z)
        rod = 1500 - 250 * np.hypot(x - 2, z - 0.6 * y)
        support.clear_session()
        view = support.new_view(200, 200)
        parts = [np.maximum(each, -1000) for each in (ring, rod, np.maximum(ring, rod))]
        sources = [scans.as_source(scans.make_image(each.astype(np.int16))) for each in parts]
        displays = [support.show(source, view, "bone") for source in sources]
        for degrees in (10, 200):
            support.aim(view, sources[0], degrees)
            pictures = []
            for shown in ([1, 1, 0], [0, 0, 1]):
                for display, visible in zip(displays, shown, strict=True):
                    support.assign(display, Visibility=visible, Shade=1)
                pictures.append(support.screenshot(view))
                np.testing.assert_array_equal(support.screenshot(view), pictures[-1])
            self.assert_alike(*pictures, 40)

    def test_a_widget_leaves_the_rest_alone(self):
        self.show(Shade=1)
        before = screenshot(self.view)
        simple.SetActiveView(self.view)
        plane = simple.Slice(Input=self.source).SliceType
        show_widgets = getattr(simple, "ShowInteractiveWidgets", None) or simple.Show3DWidgets
        show_widgets(proxy=plane)
        changed = np.abs(screenshot(self.view) - before).max(axis=2) > 3
        self.assertLess(changed[before.max(axis=2) > 200].mean(), 0.2)

    def test_geometry_is_still_anti_aliased(self):
        self.show()
        self.view.UseFXAA = 1
        screenshot(self.view)
        simple.Show(simple.Sphere(Radius=3), self.view)
        simple.Render(self.view)
        self.assertTrue(self.view.GetRenderer().GetUseFXAA())

    def test_a_display_transform_matches_moved_data(self):
        display = self.show(Shade=1, Orientation=[0, 0, 90], Scale=[-1, 1, 1])
        display.SMProxy.GetProperty(
            "Translation" if display.GetProperty("Translation") else "Position"
        ).SetElements3(4, 0, 2)
        display.UpdateVTKObjects()
        transformed = screenshot(self.view)
        display.Visibility = 0
        moved = support.lumps()
        moved.SetDirectionMatrix(0, -1, 0, -1, 0, 0, 0, 0, 1)
        moved.SetOrigin(24, 20, -18)
        self.source = scans.as_source(moved)
        self.show(Shade=1)
        self.assert_alike(transformed, screenshot(self.view))

    def test_screenshots_of_any_size_agree(self):
        self.show(Shade=1)
        small = screenshot(self.view)
        for factor in (3, 12):
            large = screenshot(self.view, ImageResolution=[240 * factor, 200 * factor])
            self.assert_alike(
                large.reshape(200, factor, 240, factor, 3).mean(axis=(1, 3)), small, 40
            )
        rgba = screenshot(self.view, TransparentBackground=1)
        self.assertEqual((rgba[..., 3].min(), rgba[..., 3].max()), (0, 255))

    def test_the_quality_follows_the_mouse(self):
        display = self.show(Shade=1)

        def drawn(render):
            return support.grab(self.view, render)

        still, moving = drawn(self.view.StillRender), drawn(self.view.InteractiveRender)
        self.assertFalse(np.array_equal(still, moving))
        display.ShearWarpQuality = "Interactive"
        self.assert_alike(drawn(self.view.StillRender), moving, 99)

    def test_state_files_bring_it_back(self):
        simple.Delete(self.source)
        self.source = simple.Wavelet(Maximum=900)
        support.aim(self.view, self.source, 30)
        self.show(Shade=1, GradientOpacityPoints=[0, 0, 90, 1], BlendMode="Average")
        simple.AssignViewToLayout(self.view)
        expected = screenshot(self.view, ImageResolution=[240, 200])
        with tempfile.TemporaryDirectory() as folder:
            simple.SaveState(f"{folder}/state.pvsm")
            with open(f"{folder}/state.py", "w") as script:
                script.write(smstate.get_state())
            for load, name in ((simple.LoadState, "state.pvsm"), (runpy.run_path, "state.py")):
                simple.ResetSession()
                load(f"{folder}/{name}")
                restored = screenshot(simple.GetRenderViews()[-1], ImageResolution=[240, 200])
                self.assert_alike(restored, expected)

    def test_what_it_cannot_draw_is_reported_once(self):
        display = self.show(BlendMode="Isosurface")
        with self.assert_reports("no blend mode"):
            simple.Render(self.view)
            simple.Render(self.view)
        display.BlendMode = "Composite"
        self.assertTrue(screenshot(self.view).any())

    def test_cuda_either_draws_or_says_why_not(self):
        probe = support.latest(simple.ShearWarpImage(Input=self.source, ImageSize=[8, 8]))
        display = self.show(ShearWarpBackend="CPU")
        expected = screenshot(self.view)
        display.ShearWarpBackend = "CUDA"
        if probe.GetFieldData().GetAbstractArray("Backend").GetValue(0) == "CPU":
            with self.assert_reports("CUDA cannot be used"):
                simple.Render(self.view)
            display.ShearWarpBackend = "Auto"
        self.assert_alike(screenshot(self.view), expected, 40)

    def test_a_group_is_drawn_if_it_holds_one_image(self):
        display = self.show()
        expected = screenshot(self.view)
        display.Visibility = 0
        image = self.source
        self.source = simple.GroupDatasets(Input=[image])
        self.show()
        self.assert_alike(screenshot(self.view), expected)
        with self.assert_reports("single image"):
            self.source.Input = [image, scans.as_source(support.lumps())]
            simple.Render(self.view)

    def test_selecting_through_it_finds_the_surface_behind(self):
        self.show()
        surface = self.show_plane(19)
        simple.SetActiveSource(surface.Input)
        simple.SelectSurfaceCells(Rectangle=[115, 95, 125, 105], View=self.view)
        selected = simple.ExtractSelection(Input=surface.Input)
        selected.UpdatePipeline()
        self.assertEqual(selected.GetDataInformation().GetNumberOfCells(), 1)


if __name__ == "__main__":
    support.main()
