"""ScanReader on the forms in which scanners and programs really write scans."""

import time

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from paraview import simple

import public_data
import site_jobs
import support

WHOLE = np.fromfunction(lambda k, j, i: 200 * k + 12 * j + i, (8, 10, 12))


@public_data.needs("scan-forms.tar.xz")
class ScanForms(support.TestCase):
    def open(self, name, **properties):
        path = public_data.unpack("scan-forms.tar.xz") / name
        return simple.ScanReader(FileName=str(path), **properties)

    def read(self, name, **properties):
        return support.voxels(support.latest(self.open(name, **properties)))

    def each_series(self, name):
        """Auto's comes first. Auto has to say that there is more."""
        reader = self.open(name)
        with self.assert_reports("Series has the rest"):
            automatic = support.voxels(support.latest(reader)).copy()
        found = [self.read(name, Series=series) for series in reader.Series.Available[1:]]
        assert_array_equal(automatic, found[0])
        return found

    def test_these_are_whole_and_raise_no_warning(self):
        names = ["plain", "mac_files", "copy_with_new_uid", "decimal_comma"]
        names += ["cone_beam_one_file", "high_bit_15", "vox_offset_zero.nii", "micrometers.nrrd"]
        for name in names:
            with self.subTest(name):
                assert_array_equal(self.read(name), WHOLE)

    def test_these_have_all_their_slices(self):
        for name in ("echo_time_jitter", "pair.hdr", "pair.img", "zero_sform.nii"):
            self.assertEqual(len(self.read(name)), 8, name)
        by_qform = support.latest(self.open("zero_sform.nii"))
        assert_allclose(by_qform.GetBounds(), [-15, 0, -15, 0, 0, 14])

    def test_phases_are_never_mixed(self):
        for name in ("phases_offset", "phase_numbered_from_one"):
            found = self.each_series(name)
            self.assertEqual([set(np.unique(phase)) for phase in found], [{100}, {300}])
        self.assertEqual([len(phase) for phase in found], [20, 4])

    def test_volumes_that_share_a_series_are_parted(self):
        for name in ("diffusion", "enhanced_magnitude_phase", "two_volumes_by_number"):
            with self.subTest(name):
                first, second = self.each_series(name)
                self.assertEqual(first.shape, second.shape)
                self.assertGreater(first.mean(), second.mean())

    def test_no_slice_is_left_out_unreported(self):
        for name in ("end_slice_off_grid", "end_slice_no_spacing"):
            with self.subTest(name), site_jobs.quietly() as said:
                self.assertTrue(len(self.read(name)) >= 8 or ".dcm" in said.GetOutput())
        with self.assert_reports("not one volume"):
            self.assertEqual(len(self.read("two_slabs_mac_files")), 5)

    def test_a_stray_that_is_cut_short_hangs_nothing(self):
        start = time.monotonic()
        with self.assert_reports("stray.dcm"):
            assert_array_equal(self.read("stray_cut_short/000.dcm"), WHOLE)
        self.assertLess(time.monotonic() - start, 30)

    def test_values_are_real(self):
        padded = self.read("padding_value").reshape(3, -1)
        self.assertTrue((padded[:, 0] <= -1000).all() and (padded[:, 1:] == 0).all())
        assert_allclose(self.read("real_world_values"), 1, 1e-6)
        assert_allclose(self.read("dose"), 4, 1e-6)
        fields = support.latest(self.open("dose")).GetFieldData()
        said = [fields.GetAbstractArray(name).GetValue(0) for name in ("Modality", "Unit")]
        self.assertEqual(said, ["Dose", "Gy"])
        floats = self.read("float_pixels")
        self.assertEqual((floats.shape, floats.dtype), ((1, 10, 12), np.float32))

    def test_monochrome1_has_its_low_values_bright(self):
        assert_array_equal(self.read("monochrome1"), 4095 - 100)

    def test_a_description_keeps_its_characters(self):
        self.assertIn("頭部 造影", self.open("utf8_description").Series.Available[1])

    def test_a_mosaic_is_refused_as_one_through_its_folder(self):
        with self.assert_reports("It is a mosaic"):
            self.assertEqual(support.latest(self.open("mosaic_folder")).GetNumberOfPoints(), 0)

    def test_forms_that_disagree_are_reported(self):
        with self.assert_reports("mirror"):
            self.assertEqual(len(self.read("forms_disagree.nii")), 8)

    def test_vectors_turn_with_the_space(self):
        assert_array_equal(
            np.unique(self.read("ras_vectors.nrrd").reshape(-1, 3), axis=0), [[-1, 0, 0]]
        )

    def test_a_stock_contour_lands_in_place(self):
        ball = simple.Contour(
            Input=self.open("contour_ras.nii"), ContourBy="Values", Isosurfaces=[0]
        )
        assert_allclose(support.latest(ball).GetCenter(), [-24, -16, 12], atol=0.1)

    def test_a_pull_opens_no_air_in_a_lung(self):
        reader = self.open("lung.nii")
        before = support.voxels(support.latest(reader))
        pulled = support.latest(simple.ChainMail(Input=reader, Pulls=[31, 27, 23, 8, 0, 0, 3]))
        self.assertGreater(support.field(pulled, "AchievedMoves")[0, 0], 3)
        after = support.voxels(pulled)
        flesh_before, flesh_after = (
            np.logical_or.accumulate(after[..., ::way] > -500, -1)[..., ::way] for way in (1, -1)
        )
        self.assertGreater((before == -850).sum(), 1000)
        self.assertGreater(after[flesh_before & flesh_after].min(), -900)


if __name__ == "__main__":
    support.main()
