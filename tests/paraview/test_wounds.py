"""Shadows, ambient occlusion and tissue colours, in the filter and in the view."""

import numpy as np
from numpy.testing import assert_array_equal
from paraview import simple

import scans
import support
import wound
from support import assign, latest, output, voxels

AIR, SKIN, FAT, MUSCLE, BRAIN, VESSEL, LUNG, BONE = range(8)
FROM_ABOVE = {
    "CameraPosition": [39.5, 39.5, 300],
    "CameraFocalPoint": [39.5, 39.5, 0],
    "CameraViewUp": [0, 1, 0],
    "CameraParallelProjection": 1,
    "CameraParallelScale": 40,
}
FULL_LIGHT = {"Ambient": 1, "Diffuse": 0, "Specular": 0}
PRIMARIES = [SKIN, 0, 0, 1, FAT, 0, 1, 0, MUSCLE, 1, 0, 0]


def limb():
    """Muscle under 12 mm of fat, with a bone in it, along y."""
    z, _, x = np.mgrid[:70, :80, :80]
    radius = np.hypot(x - 39.5, z - 32)
    values = np.select([radius < 6, radius < 16, radius < 28], [900, 50, -100], -1000)
    return simple.CleanScan(Input=scans.as_source(scans.make_image(values)), LabelTissues=1)


def open_limb(move, model="ChainMail"):
    cut = [39.5, -5, 70, 39.5, 85, 70, 0, 0, -28]
    operation = simple.ChainMail(Input=limb(), Model=model, Incisions=cut)
    spread(operation, move)
    return operation


def spread(operation, move):
    operation.Pulls = [36, 40, 57, -move, 0, 0, 3, 43, 40, 57, move, 0, 0, 3]


def draw(source, **properties):
    settings = FROM_ABOVE | {"Preset": "CT Surgery", "ImageSize": [160, 160]} | properties
    return simple.ShearWarpImage(Input=source, **settings)


class Wounds(support.TestCase):
    def test_a_limb_has_skin_over_fat_over_muscle_over_bone(self):
        column = voxels(latest(limb()), "TissueLabel")[32:, 40, 40]
        assert_array_equal(column, np.repeat([BONE, MUSCLE, FAT, SKIN, AIR], [6, 10, 9, 3, 10]))

    def test_only_a_ct_is_labelled_and_other_scans_draw_as_they_did(self):
        noise = np.random.default_rng(1).uniform(0, 200, (20, 20, 20))
        scan = simple.CleanScan(Input=scans.as_source(scans.make_image(noise)), LabelTissues=1)
        self.assertIsNone(latest(scan).GetPointData().GetArray("TissueLabel"))
        pictures = [output(simple.ShearWarpImage(Input=scan, ColorByTissue=on)) for on in (0, 1)]
        assert_array_equal(*pictures)

    def test_a_wound_shows_fat_and_muscle_and_the_skin_around_it_shows_neither(self):
        for model in ("ChainMail", "Elastic"):
            picture = draw(
                open_limb(9, model), ColorByTissue=1, TissueColors=PRIMARIES, **FULL_LIGHT
            )
            strongest = output(picture)[80, :, :3].argmax(axis=1)
            self.assertEqual(set(strongest[30:52]) | set(strongest[-52:-30]), {2}, model)
            self.assertEqual(set(strongest[60:100]) - {2}, {0, 1}, model)

    def test_a_hidden_tissue_is_not_drawn_and_casts_no_shadow(self):
        hidden = [n for label in (AIR, SKIN, FAT) for n in (label, 0)]
        picture = draw(limb(), ColorByTissue=1, TissueColors=PRIMARIES, TissueOpacities=hidden)
        plain = output(picture)
        self.assertAlmostEqual((plain[80, :, 3] > 128).sum(), 64, delta=5)
        assign(picture, **wound.DEPTH_CUES)
        self.assertGreater(output(picture)[80, 80, 0], 0.9 * plain[80, 80, 0])

    def test_occlusion_darkens_a_wound_and_leaves_the_skin(self):
        picture = draw(open_limb(5), **FULL_LIGHT)
        plain = output(picture)[80, :, 0]
        picture.AmbientOcclusion = 1
        kept = output(picture)[80, :, 0] / np.maximum(plain, 1)
        self.assertLess(kept[80], 0.5)
        self.assertGreater(kept[35:50].min(), 0.9)

    def test_a_drag_draws_what_a_fresh_pipeline_does(self):
        settings = wound.DEPTH_CUES | {"ColorByTissue": 1}
        picture = draw(operation := open_limb(9), **settings)
        for move in (9, 3, 7, 5):
            spread(operation, move)
            dragged = output(picture)
        assert_array_equal(dragged, output(draw(open_limb(5), **settings)))

    def test_the_view_draws_what_the_filter_does(self):
        operation, view = open_limb(8), support.new_view(160, 160)
        wound.style_with_depth(display := simple.Show(operation, view), "CT Surgery")
        assign(view, UseLight=0, **FROM_ABOVE)
        lamp = {"Position": [-300, 0, 400], "FocalPoint": [0, 0, 0]}
        assign(simple.AddLight(view), Coords="Scene", Type="Directional", **lamp)
        material = {name: getattr(display, name) for name in FULL_LIGHT}
        picture = draw(operation, ColorByTissue=1, Lights=simple.Lamp(Positional=0, **lamp))
        assign(picture, **material, **wound.DEPTH_CUES)
        expected = support.premultiplied(output(picture))
        self.assert_alike(support.screenshot(view), expected, 40)
        display.ShearWarpShadows = 0
        self.assert_unlike(support.screenshot(view), expected)

    def test_bad_settings_are_reported(self):
        for settings, words in (
            ({"AmbientOcclusion": 2}, "AmbientOcclusion is 2"),
            ({"OcclusionDistance": -1}, "OcclusionDistance is -1"),
            ({"ColorByTissue": 1, "TissueColors": [1.5, 0, 0, 0]}, "Row 1 of the tissue colours"),
            ({"TissueOpacities": [1, 0, 2, 7]}, "Row 2 of the tissue opacities"),
        ):
            with self.assert_reports(words):
                self.assertEqual(latest(draw(limb(), **settings)).GetNumberOfPoints(), 0)


if __name__ == "__main__":
    support.main()
