"""Saved labels, structure sets and surfaces, as other programs read them."""

import tempfile
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from paraview import simple
from vtkmodules.util.numpy_support import vtk_to_numpy

import label_files
import peers
import scan_files
import scans
import support
from label_files import MASKS, NAMES
from support import latest, voxels


def mesh_of(surface):
    data = latest(surface)
    corners = vtk_to_numpy(data.GetPolys().GetConnectivityArray()).reshape(-1, 3)
    return vtk_to_numpy(data.GetPoints().GetData()).astype(float), corners


def volume_of(surface):
    points, corners = mesh_of(surface)
    return np.linalg.det(points[corners]).sum() / 6


class Exports(support.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        label_files.write(cls.folder)

    def open(self, name):
        return simple.ScanReader(FileName=str(self.folder / name))

    def overlay(self, name):
        return simple.AddOverlay(Input=self.open("ct"), Source=self.open(name))

    def save(self, name, source):
        simple.SaveData(str(self.folder / name), source)
        return self.folder / name

    def test_a_seg_nrrd_keeps_layers_names_and_colours_and_not_the_patient(self):
        for source in (self.open("binary.dcm"), self.overlay("nested.dcm")):
            given, path = latest(source), self.save("saved.seg.nrrd", source)
            found = latest(self.open(path))
            name = "Labels" if source.GetXMLName() == "AddOverlay" else "Values"
            assert_array_equal(voxels(found), voxels(given, name))
            assert_allclose(found.GetBounds(), given.GetBounds(), atol=1e-5)
            self.assertEqual(support.label_names(found), list(NAMES.values()))
            assert_allclose(support.field(found, "LabelColors")[:, 1:4], 1, atol=0.01)
            self.assertFalse(
                any(secret.encode() in path.read_bytes() for secret in scan_files.SECRETS)
            )

    def test_a_structure_set_is_valid_names_the_patient_and_keeps_nested_rings(self):
        given = voxels(latest(overlay := self.overlay("binary.dcm")), "Labels")
        path = self.save("labels.dcm", overlay)
        self.assertEqual(peers.dicom_errors(path), [])
        for secret in (*scan_files.SECRETS[:3], "1.2.3", "1.2.4", "1.2.5"):
            self.assertIn(secret.encode(), path.read_bytes())
        found = latest(self.overlay(path))
        assert_array_equal(voxels(found, "Labels"), given)
        self.assertEqual(support.label_names(found), list(NAMES.values()))

    def test_lone_slices_stay_apart_and_thick_ones_stay_joined(self):
        for series, layers in (("ct", [0, 3, 6]), ("ct", [1, 3, 5, 7]), ("uneven", slice(None))):
            grid = latest(scan := self.open(series))
            mask = scans.make_image(np.zeros_like(voxels(grid)), grid.GetSpacing())
            mask.SetOrigin(grid.GetOrigin())
            mask.SetDirectionMatrix(grid.GetDirectionMatrix())
            voxels(mask)[layers, 3:8, 2:9] = 1
            given = simple.AddOverlay(Input=scan, Source=scans.as_source(mask))
            found = simple.AddOverlay(Input=scan, Source=self.open(self.save("again.dcm", given)))
            assert_array_equal(voxels(latest(found), "Labels"), voxels(mask))

    def test_outlines_that_meet_the_edge_are_closed_along_it(self):
        values = scan_files.values(scan_files.OBLIQUE)
        levels = [np.quantile(values[4], q) + 0.25 for q in (0.35, 0.7)]
        lines = simple.MarchingSquares(Input=self.open("ct"), Values=levels, Slices=[4, 4, 1])
        found = voxels(latest(self.overlay(self.save("lines.dcm", lines))), "Labels")
        assert_array_equal(found[4], np.digitize(values[4], levels))
        self.assertEqual(found.sum(), found[4].sum())

    def test_what_a_format_cannot_hold_is_refused_and_no_file_is_lost(self):
        across = simple.MarchingSquares(
            Input=self.overlay("binary.dcm"), Scalars=["POINTS", "Labels"]
        )
        support.assign(across, Values=[1.5], SliceAxis="J", Slices=[6, 6, 1])
        for name, source, words in (
            ("kept.nrrd", self.open("ct"), "the image has none"),
            ("kept.dcm", self.open("binary.dcm"), "refer to a DICOM series"),
            ("kept.dcm", simple.ChainMail(Input=self.overlay("binary.dcm")), "operated scan"),
            ("kept.dcm", across, "does not lie on a slice"),
            ("nested.dcm", self.overlay("nested.dcm"), "read from"),
        ):
            path = self.folder / name
            path.touch()
            before = path.read_bytes()
            with self.subTest(words), self.assert_reports(words):
                self.save(name, source)
            self.assertEqual(path.read_bytes(), before)

    def assert_printable(self, surface):
        _, corners = mesh_of(surface)
        edges = np.vstack([corners[:, [0, 1]], corners[:, [1, 2]], corners[:, [2, 0]]]) @ [
            [1 << 32, 1],
            [1, 1 << 32],
        ]
        self.assertEqual(len(set(edges[:, 0])), len(edges))
        self.assertEqual(set(edges[:, 0]), set(edges[:, 1]))
        repairs, parts = peers.mesh_repairs(self.save("surface.stl", surface))
        self.assertEqual(repairs, {})
        return parts

    def test_surfaces_of_noise_are_printable_on_any_grid_and_keep_their_volume(self):
        chance = np.random.default_rng(5)
        for trial in range(8):
            # Many voxels equal the value, which would put corners of the mesh on top of each other.
            image = scans.make_image(
                chance.integers(0, 5, (14, 12, 16)).astype("i2") * 150, (0.6, 0.8, 2)
            )
            image.SetDirectionMatrix((scan_files.TURN * [1, 1, (-1) ** trial]).ravel())
            image.SetOrigin(100, -200, 300)
            surface = simple.ScanSurface(Input=scans.as_source(image), Value=300, Smoothing=0)
            support.assign(
                surface, Pieces=("Largest", "All")[trial // 4], FillCavities=trial % 4 < 2
            )
            rough = volume_of(surface)
            self.assertGreater(rough, 0)
            for changes in ({}, {"Smoothing": 0.5}, {"Smoothing": 1, "Reduction": 0.6}):
                with self.subTest(trial=trial, **changes):
                    support.assign(surface, **changes)
                    parts = self.assert_printable(surface)
                    self.assertTrue(parts == 1 or trial >= 2)
                    self.assertAlmostEqual(volume_of(surface) / rough, 1, delta=0.02)

    def test_pieces_cavities_and_the_edge_of_the_scan(self):
        z, y, x = np.indices((30, 30, 60))
        first = np.sqrt((x - 15) ** 2 + (y - 15) ** 2 + (z - 15) ** 2)
        second = np.sqrt((x - 45) ** 2 + (y - 15) ** 2 + (z + 0.5) ** 2)
        depth = np.maximum(np.minimum(12 - first, first - 6), 8 - second)
        balls = scans.as_source(scans.make_image(300 + 200 * depth.clip(-6.5, 4)))
        surface = simple.ScanSurface(Input=balls, Value=300)
        for changes, cubes, parts in (
            ({}, 12**3, 1),
            ({"FillCavities": 0}, 12**3 - 6**3, 2),
            ({"Pieces": "At Seed", "SeedPoint": [45, 15, 12]}, 8**3 / 2, 1),
            ({"Pieces": "All", "FillCavities": 1}, 12**3 + 8**3 / 2, 2),
        ):
            support.assign(surface, **changes)
            self.assertEqual(self.assert_printable(surface), parts)
            self.assertAlmostEqual(volume_of(surface) / (4 / 3 * np.pi * cubes), 1, delta=0.02)
        points = mesh_of(surface)[0]
        base = points[
            (np.linalg.norm(points[:, :2] - [45, 15], axis=1) < 7) & (points[:, 2] < 1), 2
        ]
        assert_allclose(base, -0.5, atol=1e-4)
        before = len(mesh_of(surface)[1])
        support.assign(surface, Reduction=0.9)
        self.assertEqual(self.assert_printable(surface), 2)
        self.assertAlmostEqual(len(mesh_of(surface)[1]) / before, 0.1, delta=0.001)
        radii = np.linalg.norm(mesh_of(surface)[0] - 15, axis=1)
        assert_allclose(radii[radii < 16], 12, atol=0.3)
        surface.Value = 9000
        with self.assert_reports("No voxel reaches"):
            latest(surface)

    def test_a_label_has_the_volume_of_its_voxels_and_lies_on_them(self):
        centre = scan_files.OBLIQUE @ [*np.argwhere(MASKS[2]).mean(0)[::-1], 1]
        for source in (self.open("binary.dcm"), self.overlay("binary.dcm")):
            surface = simple.ScanSurface(Input=source, Label=2)
            self.assert_printable(surface)
            self.assertAlmostEqual(volume_of(surface) / (2 * MASKS[2].sum()), 1, delta=0.005)
            assert_allclose(mesh_of(surface)[0].mean(0), centre, atol=0.05)


if __name__ == "__main__":
    support.main()
