"""ScanReader and the NIfTI writer, on files from other libraries."""

import json
import random
import re
import shutil
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

import numpy as np
from paraview import simple
from vtkmodules.vtkCommonCore import vtkLogger

import scan_files
import scans
import site_jobs
import support

WITH_NIBABEL = """
import json, sys, nibabel
image = nibabel.load(sys.argv[1])
data = image.get_fdata()
samples = [[*at, data[at]] for at in [(0, 0, 0), tuple(n // 2 for n in data.shape), (8, 7, 1)]]
qform, code = image.get_qform(coded=True)
print(json.dumps([image.affine.tolist(), samples, data.sum(), code and qform.tolist()]))
"""


def places(image):
    """Of each voxel, indexed by z, y, x."""
    matrix = image.GetIndexToPhysicalMatrix()
    matrix = np.array([[matrix.GetElement(i, j) for j in range(4)] for i in range(3)])
    x0, x1, y0, y1, z0, z1 = image.GetExtent()
    k, j, i = np.mgrid[z0 : z1 + 1, y0 : y1 + 1, x0 : x1 + 1]
    return np.stack([i, j, k, np.ones_like(i)], -1) @ matrix.T


def by_place(image):
    """Rows of a place and a value, in an order that the grid does not bear on."""
    rows = np.column_stack([places(image).reshape(-1, 3), support.voxels(image).ravel()])
    return rows[np.argsort(rows[:, :3] @ (scan_files.TURN @ [1, 1e3, 1e6]))]


class Scans(support.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        scan_files.write(cls.folder)

    def open(self, name, **properties):
        return simple.ScanReader(FileName=str(self.folder / name), **properties)

    def read(self, name, **properties):
        return support.latest(self.open(name, **properties))

    def assert_in_place(self, image, affine=scan_files.OBLIQUE, add=0, layers=8):
        """Within the slices, each voxel has the value that belongs to its place."""
        self.assertAlmostEqual(image.GetDirectionMatrix().Determinant(), 1, 6)
        points = places(image)
        index = (points - affine[:, 3]) @ np.linalg.inv(affine[:, :3]).T
        margin = np.array([1.6, 1.1, -1e-3]) if image.GetDimensions()[:2] != (17, 14) else -1e-3
        inside = ((index >= margin) & (index <= np.array([16, 13, layers]) - margin)).all(-1)
        self.assertGreater(inside.mean(), 0.25 if np.ndim(margin) else 0.999)
        found, expected = support.voxels(image)[inside], scan_files.value_at(points)[inside] + add
        np.testing.assert_allclose(found, expected, atol=1.01)

    def assert_refuses(self, name, words, **properties):
        with self.subTest(name), self.assert_reports(words):
            self.assertEqual(self.read(name, **properties).GetNumberOfPoints(), 0)

    def test_one_scan_in_every_format(self):
        names = ["oblique.nii.gz", "oblique.nrrd", "oblique.mha", "plain", "plain/IM3", "enhanced"]
        names += [
            "blocks.nii.gz",
            "metres.nii",
            "second version.NII",
            "scaled.nii",
            "ras.nrrd",
            "windows.nhdr",
        ]
        names += ["compressed.mha", "windows.mhd", *(f"{name}/IM0" for name in scan_files.SYNTAXES)]
        for name in names:
            with self.subTest(name):
                image = self.read(name)
                self.assert_in_place(image)
                expected = scan_files.values(scan_files.OBLIQUE)
                np.testing.assert_array_equal(support.voxels(image), expected)
                self.assertEqual(
                    image.GetFieldData().GetAbstractArray("PatientSpace").GetValue(0), "LPS"
                )

    def test_a_mirrored_grid_is_put_in_order(self):
        for name in (
            "mirrored.nii.gz",
            "qform.nii",
            "sform.nii",
            "mirrored.nrrd",
            "mirrored.mha",
            "backwards",
        ):
            with self.subTest(name):
                self.assert_in_place(self.read(name), scan_files.MIRRORED)

    def test_tilt_skew_and_uneven_spacing_are_resampled(self):
        self.assert_in_place(self.read("tilted"), scan_files.SHEARED)
        self.assert_in_place(self.read("uneven"), layers=5.75)
        self.assertLessEqual(self.read("uneven").GetSpacing()[2], 1)
        self.assert_in_place(self.read("tilted-uneven"), scan_files.SHEARED, layers=5.75)
        for name in ("skewed.nii.gz", "skewed.nrrd", "skewed.mha"):
            self.assert_in_place(self.read(name), scan_files.SKEWED)
        labels = support.voxels(self.read("labels.nii"))
        self.assertTrue(labels.std() > 5 and (labels % 10 == 0).all())

    def test_types_and_frames(self):
        expected = scan_files.values(scan_files.OBLIQUE)
        for kind in ("i1", "u1", "u2", "i4", "u4", "i8", "u8", "f4", "f8"):
            found = support.voxels(self.read(f"{kind}.nii"))
            self.assertEqual(found.dtype, np.dtype(kind))
            np.testing.assert_array_equal(found, expected % 128)
        self.assertEqual(support.voxels(self.read("plain")).dtype, np.int16)
        for name in ("frames.nii", "frames.nrrd"):
            np.testing.assert_array_equal(
                support.voxels(self.read(name)), expected[..., None] + [0, 1, 2]
            )

    def test_any_piece_is_that_of_the_whole(self):
        for name in ("mirrored.nii.gz", "sform.nii", "skewed.nrrd", "tilted-uneven", "enhanced"):
            whole = support.voxels(self.read(name))
            reader = self.open(name).GetClientSideObject()
            reader.UpdateExtent([2, 9, 3, 5, 1, 4])
            np.testing.assert_array_equal(support.voxels(reader.GetOutput()), whole[1:5, 3:6, 2:10])

    def test_a_scan_that_is_read_a_part_at_a_time(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        voxels = np.random.default_rng(1).integers(-1000, 3000, (53, 512, 500), np.int16)
        np.save(folder / "large.npy", voxels)
        scan_files.write(folder)
        for name in ("large", "large.nii"):
            np.testing.assert_array_equal(support.voxels(self.read(folder / name)), voxels)

    def test_a_series_with_a_missing_slice_is_refused(self):
        for path in sorted(self.folder.glob("missing-*")):
            self.assert_refuses(path.name, "A slice is missing")

    def test_a_slice_taken_twice_is_another_series(self):
        with self.assert_reports('Series has the rest: "3: CT, 1 slice"'):
            self.assertEqual(self.read("twice").GetDimensions(), (17, 14, 3))

    def test_a_folder_of_several_series_and_strays(self):
        reader = self.open("study/a")
        names = [
            "3: CT Kopf <ä>, 9 slices",
            "3: CT, 1 slice",
            "12: MR, 3 slices",
            "12: MR, 3 slices (2)",
        ]
        reader.UpdatePipelineInformation()
        self.assertEqual(list(reader.Series.Available), ["Auto", *names])
        for name in ("study", "study/DICOMDIR", "study/a/SCOUT0", "study/a/copy of a slice.dcm"):
            self.assert_in_place(self.read(name))
        for echo in (1, 2):
            with self.assert_reports("not one volume"):
                self.assert_in_place(self.read(f"study/a/E{echo}-1"), add=100 * echo)
            self.assert_in_place(self.read("study/a", Series=names[1 + echo]), add=100 * echo)
        self.assert_refuses("study/a/SCREENSHOT", "does not give its position")
        self.assert_refuses("study/a/README.TXT", "It is not DICOM")
        self.assert_refuses("study/a", "There is no series", Series="7")
        self.assert_refuses("nothing.nii", "No such file")

    def test_what_belongs_together_and_what_does_not(self):
        for name in ("overlap", "rounded", "two-patients/A0", "interleaved/A0"):
            with self.subTest(name), site_jobs.quietly():
                self.assert_in_place(self.read(name))
        reader = self.open("two-folders")
        reader.UpdatePipelineInformation()
        self.assertEqual(
            [name.split()[-1] for name in reader.Series.Available], ["Auto", "one", "two"]
        )

    def test_signs_in_an_unsigned_stream_and_under_an_overlay(self):
        for name in ("signed", "overlaid"):
            np.testing.assert_array_equal(
                support.voxels(self.read(name)), scan_files.values(scan_files.OBLIQUE)[:1]
            )

    def test_nothing_about_the_patient_comes_out(self):
        for name in ("plain", "oblique.nii.gz", "oblique.nrrd"):
            reader = self.open(name)
            simple.SaveData(str(self.folder / "out.vti"), reader, DataMode="Ascii")
            simple.SaveData(str(self.folder / "out.nii"), reader)
        simple.SaveState(str(self.folder / "out.pvsm"))
        for path in self.folder.glob("out.*"):
            for secret in scan_files.SECRETS:
                self.assertNotIn(secret.encode(), path.read_bytes())
        self.assertEqual(
            sorted(reader.FieldData.keys()),
            ["Modality", "PatientSpace", "Resampled", "Seconds", "Unit"],
        )

    def test_a_state_file_names_only_the_chosen_series(self):
        path, chosen = self.folder / "chosen.pvsm", "12: MR, 3 slices (2)"
        reader = self.open("study/a", Series=chosen)
        expected = support.voxels(support.latest(reader)).copy()
        simple.SaveState(str(path))
        self.assertEqual(re.findall(r'"([^"]* slice[^"]*)"', path.read_text()), [chosen])
        support.clear_session()
        simple.LoadState(str(path))
        (reader,) = simple.GetSources().values()
        np.testing.assert_array_equal(support.voxels(support.latest(reader)), expected)
        self.assertEqual(len(reader.Series.Available), 5)

    def test_the_file_that_is_open_is_not_saved_over(self):
        with tempfile.TemporaryDirectory() as copy:
            path = self.copy("qform.nii", copy)
            (link := path.with_name("link.nii")).symlink_to(path)
            pulled = simple.ChainMail(Input=self.open(path))
            for target in (path, link):
                with self.assert_reports("the file which the scan is read from"):
                    simple.SaveData(str(target), pulled)
            self.assertEqual(path.read_bytes(), (self.folder / "qform.nii").read_bytes())

    def test_a_displacement_is_saved_as_a_vector_field(self):
        pulled = simple.ChainMail(Input=self.open("oblique.nii.gz"), Anchor="None")
        pulled.Tissues = [-5000, 0, 0, 0]
        pulled.Pulls = [*places(self.read("oblique.nii.gz"))[4, 7, 8], 1, 2, 3, 0]
        path, lattice = self.folder / "field.nii", simple.OutputPort(pulled, 1)
        simple.SaveData(str(path), lattice, Scalars=["POINTS", "Displacement"])
        header = np.fromfile(path, "i2", 35)
        self.assertEqual([header[20], *header[24:26], header[34]], [5, 1, 3, 1007])
        stored = np.fromfile(path, "f4", offset=352).reshape(3, -1).T
        for vectors in (stored, support.point_array(self.read(path), "Values")):
            np.testing.assert_allclose(vectors - [1, 2, 3], 0, atol=1e-4)

    def test_open_data_file_chooses_it(self):
        for name in (
            "oblique.nii.gz",
            "metres.nii",
            "plain/IM1",
            "plain",
            "enhanced/scan.dcm",
            "oblique.nrrd",
            "windows.nhdr",
            "oblique.mha",
            "windows.mhd",
        ):
            self.assertEqual(
                simple.OpenDataFile(str(self.folder / name)).GetXMLName(), "ScanReader"
            )

    def test_a_file_that_is_cut_short_is_refused(self):
        blocks = (
            "oblique.nii.gz",
            "qform.nii",
            "oblique.nrrd",
            "ras.nrrd",
            "oblique.mha",
            "compressed.mha",
        )
        for name in (*blocks, "plain/IM4", "jpeg/IM4", "jpeg-2000/IM4", "rle/IM4", "deflated/IM4"):
            with tempfile.TemporaryDirectory() as copy:
                path = self.copy(name, copy)
                path.write_bytes(path.read_bytes()[:-25])
                self.assert_refuses(path, "cut short")

    def copy(self, name, folder):
        source = self.folder / name
        for path in source.parent.iterdir() if "/" in name else [source]:
            shutil.copy(path, folder)
        return Path(folder) / source.name

    def test_damage_never_ends_paraview(self):
        dice, refused = random.Random(3), 0
        vtkLogger.SetStderrVerbosity(vtkLogger.VERBOSITY_OFF)
        for name in (
            "qform.nii",
            "oblique.nrrd",
            "compressed.mha",
            "jpeg/IM4",
            "enhanced/scan.dcm",
        ):
            with tempfile.TemporaryDirectory() as copy:
                path = self.copy(name, copy)
                sound, reader = path.read_bytes(), self.open(path)
                for _ in range(60):
                    damaged = bytearray(sound)
                    for _ in range(3):
                        damaged[dice.randrange(1200 if "/" in name else 330) % len(sound)] = (
                            dice.randrange(256)
                        )
                    path.write_bytes(damaged)
                    reader.GetClientSideObject().Modified()
                    reader.GetClientSideObject().Update()
                    refused += reader.GetClientSideObject().GetOutput().GetNumberOfPoints() == 0
        self.assertEqual(self.messages.GetOutput().count("Cannot read"), refused)
        self.assertGreater(refused, 100)
        self.setUp()

    def test_a_file_with_no_slices_ends_nothing(self):
        header = (self.folder / "oblique.mha").read_bytes().replace(b"17 14 9", b"17 14 0")
        (self.folder / "flat.mha").write_bytes(header)
        with site_jobs.quietly():
            reader = simple.OpenDataFile(str(self.folder / "flat.mha"))
            self.assertEqual(support.latest(reader).GetNumberOfPoints(), 0)

    def test_the_modality_of_a_part_is_that_of_the_whole(self):
        simple.SaveData(str(self.folder / "lumps.nii"), scans.as_source(support.lumps()))
        reader = self.open("lumps.nii").GetClientSideObject()
        reader.UpdateExtent([15, 17, 19, 21, 17, 19])
        self.assertGreater(support.voxels(reader.GetOutput()).min(), 0)
        modality = reader.GetOutput().GetFieldData().GetAbstractArray("Modality")
        self.assertEqual(modality.GetValue(0), "CT")

    def test_a_saved_scan_keeps_its_modality_and_unit(self):
        for modality, unit in (("Dose", ""), ("CT", "HU")):
            simple.SaveData(
                str(self.folder / "kept.nii.gz"), self.open("i4.nii", Modality=modality)
            )
            fields = self.read("kept.nii.gz").GetFieldData()
            said = [fields.GetAbstractArray(name).GetValue(0) for name in ("Modality", "Unit")]
            self.assertEqual(said, [modality, unit])

    def test_a_size_past_the_limit_is_refused_at_once(self):
        header = (self.folder / "oblique.mha").read_bytes().replace(b"17 14 9", b"9 9 2000000000")
        (self.folder / "huge.mha").write_bytes(header)
        start = time.monotonic()
        self.assert_refuses("huge.mha", "the limit is 16384")
        self.assertLess(time.monotonic() - start, 10)

    def with_nibabel(self, path):
        command = ["/usr/bin/python3", "-E", "-c", WITH_NIBABEL, path]
        return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)

    def assert_as_nibabel(self, image, path):
        affine, samples, total, qform = self.with_nibabel(path)
        voxels = support.voxels(image)
        np.testing.assert_allclose(voxels.sum(dtype=float), total, rtol=1e-6)
        np.testing.assert_allclose(qform or affine, affine, atol=2e-3)
        for *index, value in samples:
            at = [0.0] * 3
            image.TransformPhysicalPointToContinuousIndex(
                (np.array(affine) @ [*index, 1])[:3] * [-1, -1, 1], at
            )
            np.testing.assert_allclose(at, np.round(at), atol=1e-3)
            at = np.round(at).astype(int) - image.GetExtent()[::2]
            self.assertAlmostEqual(voxels[tuple(at[::-1])], value, 3)

    @unittest.skipUnless((support.DATA / "volumes").exists(), "needs the public volumes")
    def test_public_volumes(self):
        for path in (support.DATA / "volumes").resolve().glob("*.nii.gz"):
            with self.subTest(path.name):
                self.assert_as_nibabel(self.read(path), path)

    def test_what_is_saved_comes_back_in_its_place(self):
        for signs, name in (([1, 1, 1], "a.b.nii.gz"), ([1, -1, 1], "saved.nii")):
            image = support.lumps()
            image.SetExtent(3, 43, -5, 35, 0, 40)
            image.SetSpacing(1, 1.5, 0.75)
            image.SetDirectionMatrix((scan_files.TURN * signs).ravel())
            source = scans.as_source(image)
            pulled = simple.ChainMail(Input=source, Anchor="None", Tissues=[-500, 0.5, 0.4, 0.4])
            pulled.Pulls = [*places(image)[18, 20, 16], 4, -3, 5, 2]
            for saved in (source, pulled):
                simple.SaveData(str(self.folder / name), saved)
                np.testing.assert_allclose(
                    by_place(self.read(name)), by_place(support.latest(saved)), atol=1e-4
                )
                self.assert_as_nibabel(support.latest(saved), self.folder / name)

    def test_components_are_saved_as_a_series_and_no_orientation_is_made_up(self):
        path = self.folder / "series.nii"
        for kind, count in (("f4", 2), ("f8", 2), ("u1", 3), ("i2", 5)):
            voxels = np.arange(24 * count, dtype=kind).reshape(2, 3, 4, count)
            simple.SaveData(str(path), scans.as_source(scans.make_image(voxels)))
            self.assertEqual(list(np.fromfile(path, "i2", 5, offset=40)), [4, 4, 3, 2, count])
            back = self.read(path.name)
            np.testing.assert_array_equal(support.voxels(back).ravel(), voxels.ravel())
            self.assertFalse(back.GetFieldData().HasArray("PatientSpace"))
        simple.SaveData(str(path), self.open("plain"))
        self.assertTrue(self.read(path.name).GetFieldData().HasArray("PatientSpace"))

    def test_a_failed_write_keeps_the_old_file(self):
        path = self.folder / "kept.nii"
        path.write_text("old")
        with self.assert_reports("Nothing was saved"):
            simple.SaveData(str(path), simple.Wavelet(), Scalars=["POINTS", "Absent"])
        self.assertEqual(path.read_text(), "old")
        self.assertEqual(list(self.folder.glob("kept*")), [path])

    def test_a_view_has_letters_if_the_scan_says_how_it_lies(self):
        def letters(source, position, up=(0, 0, 1)):
            view = support.new_view(300, 300)
            simple.Show(source, view)
            view.OrientationAxesVisibility = 1
            support.assign(
                view, CameraFocalPoint=[0, 0, 0], CameraPosition=position, CameraViewUp=up
            )
            simple.Render(view)
            props = view.GetClientSideObject().GetRenderer(1).GetViewProps()
            return [p.GetInput() for p in props if p.IsA("vtkTextActor") and p.GetVisibility()]

        scan = self.open("plain")
        self.assertEqual(letters(scan, [0, -99, 0]), ["L", "S", "R", "I"])
        self.assertEqual(
            letters(simple.ChainMail(Input=scan), [0, 0, -99], [0, -1, 0]), ["L", "A", "R", "P"]
        )
        self.assertEqual(letters(scan, [99, -50, 0]), ["PL", "S", "AR", "I"])
        self.assertEqual(letters(simple.Reflect(Input=scan), [0, -99, 0]), [])
        self.assertEqual(letters(self.open("unplaced.nii"), [0, -99, 0]), [])


if __name__ == "__main__":
    support.main()
