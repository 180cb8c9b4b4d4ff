"""The Ray Traced representation, against the stock Surface and the filter."""

import tempfile

import numpy as np
from paraview import simple

import support
from support import assign, screenshot

STILL_LIFE = str(support.ROOT / "scenes/still-life.nff")


def ball(**properties):
    return simple.Sphere(ThetaResolution=60, PhiResolution=60, **properties)


def traced(source, view, **properties):
    display = simple.Show(source, view)
    display.SetRepresentationType("Ray Traced")
    assign(display, **properties)
    return display


class RayTraced(support.TestCase):
    def setUp(self):
        super().setUp()
        self.view = support.new_view(240, 180)
        assign(self.view, CameraPosition=[0.5, 0.3, 3], CameraFocalPoint=[0, 0, 0], UseFXAA=0)

    def assert_like_surface(self, display, decibels=33, **options):
        display.RayTraceShadows = 0
        picture = screenshot(self.view, **options)
        display.Representation = "Surface"
        self.assert_alike(picture, screenshot(self.view, **options), decibels)
        display.Representation = "Ray Traced"
        return picture

    def test_it_follows_the_camera_the_lights_and_the_colour_map(self):
        source = simple.Elevation(Input=ball(), LowPoint=[-0.5, 0, 0], HighPoint=[0.5, 0, 0])
        display = traced(source, self.view)
        last = self.assert_like_surface(display)
        changes = [
            lambda: display.LookupTable.InvertTransferFunction(),
            lambda: display.LookupTable.RescaleTransferFunction(0.4, 0.6),
            lambda: assign(display, Orientation=[0, 0, 70], Scale=[1, 1.4, 0.5]),
            lambda: assign(self.view, KeyLightAzimuth=-80),
            lambda: assign(self.view, CameraParallelProjection=1, CameraParallelScale=0.7),
            lambda: assign(display, InterpolateScalarsBeforeMapping=0, Ambient=0.3),
            lambda: assign(
                display, ColorArrayName=["POINTS", ""], DiffuseColor=[0.2, 1, 0.2], Ambient=0
            ),
        ]
        for change in changes:
            change()
            picture = self.assert_like_surface(display)
            self.assert_unlike(picture, last)
            last = picture
        self.assert_like_surface(display, ImageResolution=[1500, 700])

    def test_cell_colours_and_blocks_are_as_on_a_surface(self):
        cells = simple.PointDatatoCellData(Input=simple.Elevation(Input=ball(Center=[0.5, 0, 0])))
        group = simple.GroupDatasets(Input=[cells, simple.Cone(Center=[-0.5, 0, 0])])
        display = traced(group, self.view)
        simple.ColorBy(display, ("CELLS", "Elevation"))
        first = self.assert_like_surface(display)
        simple.ColorBy(display, ("FIELD", "vtkBlockColors"))
        self.assert_unlike(self.assert_like_surface(display), first)
        display.BlockSelectors = ["//*[@label='Cone1']"]
        self.assertEqual(self.assert_like_surface(display)[90, 180].sum(), 0)

    def test_two_sources_shadow_each_other_and_mix_with_stock_surfaces(self):
        wall = simple.Plane(Origin=[-2, -2, -0.6], Point1=[2, -2, -0.6], Point2=[-2, 2, -0.6])
        traced(wall, self.view)
        alone = screenshot(self.view)
        display = traced(ball(Radius=0.3), self.view)
        shadowed = screenshot(self.view)
        display.Representation = "Surface"
        mixed = screenshot(self.view)
        np.testing.assert_allclose(mixed[90, 120], shadowed[90, 120], atol=3)
        np.testing.assert_allclose(mixed[20, 135], alone[20, 135], atol=1)
        self.assert_unlike(shadowed[20, 135], alone[20, 135])
        assign(display, Origin=[0, 0, -2], Scale=[0.5, 0.5, 0.5])
        np.testing.assert_allclose(screenshot(self.view), alone, atol=1)

    def test_what_lies_behind_a_sheer_surface_shows_through(self):
        front = traced(simple.Plane(), self.view, Opacity=0.5, DiffuseColor=[1, 0, 0])
        behind = simple.Show(ball(Center=[0, 0, -1]), self.view)
        behind.DiffuseColor = [0, 1, 0]
        self.assertGreater(self.assert_like_surface(front)[90, 130, :2].min(), 60)

    def test_a_translucent_surface_in_front_stays_in_front(self):
        behind = traced(simple.Plane(), self.view, Opacity=0.5, DiffuseColor=[1, 0, 0])
        front = simple.Show(
            simple.Plane(Origin=[0, -1, 0.3], Point1=[1, -1, 0.3], Point2=[0, 1, 0.3]), self.view
        )
        assign(front, Opacity=0.7, DiffuseColor=[0, 1, 0])
        red, green, _ = screenshot(self.view)[90, 130]
        self.assertAlmostEqual(red / green, 0.3 * 0.5 / 0.7, delta=0.03)
        behind.Opacity = 1
        self.assert_like_surface(behind, 30)

    def test_a_stock_surface_shows_between_two_traced_ones(self):
        def plane(z):
            return simple.Plane(Origin=[-1, -1, z], Point1=[1, -1, z], Point2=[-1, 1, z])

        flat = {"Ambient": 1, "Diffuse": 0}
        traced(plane(-0.3), self.view, AmbientColor=[0, 0, 1], DiffuseColor=[0, 0, 1], **flat)
        traced(
            plane(0.3),
            self.view,
            AmbientColor=[1, 0, 0],
            DiffuseColor=[1, 0, 0],
            Opacity=0.4,
            **flat,
        )
        between = simple.Show(plane(0), self.view, AmbientColor=[0, 1, 0], **flat)
        for between.Opacity in (1, 0.5):
            shares = [0.4, 0.6 * between.Opacity, 0.6 * (1 - between.Opacity)]
            np.testing.assert_allclose(screenshot(self.view)[90, 130] / 255, shares, atol=0.02)

    def test_it_is_lit_indoors_and_unlit_with_no_lights(self):
        display = traced(ball(Radius=20), self.view)
        self.assertGreater(screenshot(self.view).min(), 60)
        traced(ball(), self.view, DiffuseColor=[0, 1, 0], RayTraceShadows=0)
        self.view.UseLight = 0
        self.assert_like_surface(display)

    def test_a_mirror_is_opaque_in_a_transparent_screenshot(self):
        traced(ball(), self.view, Reflection=0.6)
        alpha = screenshot(self.view, TransparentBackground=1)[..., 3]
        self.assertEqual((alpha[90, 120], alpha[0, 0]), (255, 0))

    def test_an_nff_scenes_other_arrays_go_through_the_colour_map(self):
        display = simple.Show(simple.Clip(Input=simple.OpenDataFile(STILL_LIFE)), self.view)
        self.assertEqual((display.ColorArrayName[1], display.MapScalars), ("Color", 0))
        simple.ColorBy(display, ("CELLS", "Material", "Diffuse"))
        self.assertEqual(display.MapScalars, 1)
        simple.Render(self.view)
        assign(display, Representation="Ray Traced", MapScalars=0)
        self.assertGreater(screenshot(self.view).std(), 5)

    def test_it_is_coarser_while_the_mouse_moves(self):
        traced(ball(), self.view)
        still = support.grab(self.view, self.view.StillRender)
        moving = support.grab(self.view, self.view.InteractiveRender)
        self.assert_alike(moving, still, 28)
        self.assertFalse(np.array_equal(moving, still))

    def test_cells_can_be_selected(self):
        source = ball()
        traced(source, self.view)
        simple.Render(self.view)
        simple.SelectSurfaceCells(Rectangle=[110, 80, 130, 100], View=self.view)
        self.assertGreater(support.latest(simple.ExtractSelection(source)).GetNumberOfCells(), 5)

    def test_an_nff_file_opens_in_its_own_colours_and_gives_its_camera(self):
        reader = simple.OpenDataFile(STILL_LIFE)
        display = simple.Show(reader, self.view)
        reader.ApplyCamera()
        self.assertEqual(display.Representation, "Ray Traced")
        picture = simple.RayTrace(Input=reader, ImageSize=[240, 180])

        def reds(rgb):
            return rgb[..., 0] > 20 + 2.5 * rgb[..., 1]

        expected = reds(support.output(picture))
        for display.Representation in ("Ray Traced", "Surface"):
            found = reds(screenshot(self.view))
            self.assertGreater((found & expected).sum() / (found | expected).sum(), 0.6)

    def test_a_state_file_keeps_the_picture_and_the_button(self):
        simple.Show(simple.OpenDataFile(STILL_LIFE), self.view).RayTraceFresnel = 1
        simple.AssignViewToLayout(self.view)
        before = screenshot(self.view)
        with tempfile.TemporaryDirectory() as folder:
            simple.SaveState(f"{folder}/state.pvsm")
            simple.ResetSession()
            simple.LoadState(f"{folder}/state.pvsm")
        view = simple.GetRenderViews()[0]
        self.assert_alike(screenshot(view), before)
        simple.SetActiveView(view)
        next(iter(simple.GetSources().values())).ApplyCamera()
        self.assertEqual(list(view.CameraPosition), [1.5, -8.5, 3.6])

    def test_a_bad_setting_is_reported_once(self):
        display = traced(ball(), self.view, RefractiveIndex=0)
        with self.assert_reports("refractive index is 0"):
            simple.Render(self.view)
            simple.Render(self.view)
        display.RefractiveIndex = 1
        self.assert_like_surface(display)


if __name__ == "__main__":
    support.main()
