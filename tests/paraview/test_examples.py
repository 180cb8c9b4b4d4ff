"""Each script in examples/, on the head CT."""

import csv
import tempfile
import unittest
from pathlib import Path

import numpy as np
from paraview import simple

import scans
import sites
import support


@unittest.skipUnless(scans.HEAD_CT.exists(), "needs invesalius-examples")
class Examples(support.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        simple.SaveData(str(cls.folder / "head.nii"), scans.as_source(scans.read_head_ct()))

    def run_example(self, name, extension, *more):
        result = self.folder / f"{name}.{extension}"
        sites.launch(
            0, support.ROOT / f"examples/{name}.py", self.folder / "head.nii", *more, result
        )
        return result

    def test_pictures(self):
        for name in ("chainmail", "ray_trace", "shear_warp"):
            picture = support.read_png(self.run_example(name, "png"))
            self.assertGreater((support.premultiplied(picture)[..., 0] > 60).mean(), 0.05, name)

    def test_overlay(self):
        head, mask = scans.read_head_ct(), self.folder / "mask.nii"
        support.voxels(head)[:] = support.voxels(head) > 300
        simple.SaveData(str(mask), scans.as_source(head))
        picture = support.premultiplied(support.read_png(self.run_example("overlay", "png", mask)))
        self.assertGreater((picture[..., 0] > picture[..., 1] + 40).mean(), 0.05)

    def test_scan(self):
        saved = support.latest(scans.open_scan(self.run_example("scan", "nii.gz")))
        np.testing.assert_array_equal(support.voxels(saved), support.voxels(scans.read_head_ct()))

    def test_contour(self):
        with self.run_example("contour", "csv").open() as table:
            area = sum(float(row["Area"]) for row in csv.DictReader(table))
        counted = (support.voxels(scans.read_head_ct()) >= 300).sum() * 0.957**2
        self.assertAlmostEqual(area / counted, 1, delta=0.03)

    def test_lighting(self):
        self.assertIn(b"property uchar red", self.run_example("lighting", "ply").read_bytes()[:500])


if __name__ == "__main__":
    support.main()
