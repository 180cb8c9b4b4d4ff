"""Overlays and exports on the public scans, against their known masks and other programs."""

import tempfile
import unittest
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from paraview import simple

import craniotomy
import peers
import public_data
import scans
import support
from public_data import open_scan
from support import label_rows, latest, voxels

SEGMENTATIONS = {
    "liver.dcm": ["liver_seg"],
    "partial_overlaps.dcm": [f"partial_overlaps-{layer}" for layer in (1, 2, 3)],
    "sparse-labelmap-noppv.dcm": ["sparse_labelmap_noppv_seg"],
    "sparse-labelmap-ppv5.dcm": ["sparse_labelmap_noppv_seg"],
    "23x38x3/seg/label.seg": ["23x38x3/nrrd/label"],
}


def dice(a, b):
    return 2 * (a & b).sum() / (a.sum() + b.sum())


def labels_on(scan, source):
    return voxels(latest(simple.AddOverlay(Input=scan, Source=source)), "Labels")


@public_data.needs("clinical")
class ClinicalOverlays(support.TestCase):
    def setUp(self):
        super().setUp()
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def test_segmentations_give_their_masks_exactly(self):
        folder = public_data.unpack("clinical/dicom-seg.tar.xz")
        for name, masks in SEGMENTATIONS.items():
            found = latest(simple.OpenDataFile(str(folder / name)))
            layers = voxels(found).reshape(*voxels(found).shape[:3], -1)
            for mask in masks:
                right = latest(open_scan(folder / f"{mask}.nrrd"))
                assert_allclose(found.GetBounds(), right.GetBounds(), atol=1e-3)
                for label in np.unique(voxels(right))[1:]:
                    assert_array_equal((layers == label).any(-1), voxels(right) == label, name)
        on_ct = labels_on(open_scan(folder / "ct-3slice"), open_scan(folder / "liver.dcm"))
        assert_array_equal(on_ct, voxels(latest(open_scan(folder / "liver_seg.nrrd"))))

    def test_the_thighs_structures_and_pet(self):
        scan = open_scan("thigh")
        right = labels_on(scan, open_scan("thigh-mask.nii.gz")) > 0
        structures = open_scan(public_data.unpack("clinical/thigh.tar.xz") / "CT/mask/RS.dcm")
        self.assertGreater(dice(labels_on(scan, structures) > 0, right), 0.99)
        pet = open_scan("PET")
        uptake = voxels(latest(simple.AddOverlay(Input=scan, Source=pet)), "Overlay")
        probed = simple.ResampleWithDataset(SourceDataArrays=pet, DestinationMesh=scan)
        right &= voxels(latest(probed), "vtkValidPointMask") > 0
        assert_allclose(uptake[right], voxels(latest(probed))[right], rtol=1e-4, atol=1e-4)

    def test_volumes_agree_with_voxel_counts(self):
        for scan, name, known in (
            ("organs/ct.nii.gz", "organs/labels.nii.gz", "liver"),
            ("abdomen", "abdomen labels", "Label 5"),
            ("slicer-seg/CTChest4.nrrd", "slicer-seg/Segmentation.seg.nrrd", "ribs"),
            (
                "slicer-seg/CTChest4.nrrd",
                "slicer-seg/SegmentationOverlapping.seg.nrrd",
                "overlapping sphere",
            ),
        ):
            labels = latest(source := open_scan(name))
            rows = label_rows(simple.AddOverlay(Input=open_scan(scan), Source=source))
            counts = np.bincount(voxels(labels).ravel().astype(int))[1:]
            expected = counts[counts > 0] * np.prod(labels.GetSpacing()) / 1000
            assert_allclose([row[1] for row in rows.values()], expected, rtol=0.005)
            self.assertIn(known, [row[0] for row in rows.values()])

    def test_plastimatch_rasterises_saved_bone_with_its_marrow_holes(self):
        scan, saved, grid = open_scan("thigh"), self.folder / "saved.dcm", self.folder / "ct.nii"
        simple.SaveData(str(grid), scan)
        lines = simple.MarchingSquares(Input=scan, Values=[299.5])
        for number, source in enumerate((lines, simple.AddOverlay(Input=scan, Source=lines))):
            simple.SaveData(str(saved), source)
            self.assertEqual(peers.dicom_errors(saved), [])
            peers.rasterise(saved, grid, self.folder / str(number))
            (mask,) = (self.folder / str(number)).iterdir()
            found = labels_on(scan, open_scan(mask, Modality="Labels")) > 0
            self.assertGreater(dice(found, voxels(latest(scan)) >= 300), 0.99)

    @unittest.skipUnless(scans.HEAD_CT.exists(), "needs invesalius-examples")
    def test_a_liver_a_hip_and_an_opened_skull_are_ready_to_print(self):
        opened = craniotomy.open_skull(
            simple.CleanScan(Input=scans.as_source(scans.read_head_ct()))
        )
        for source, settings in (
            (open_scan("organs/labels.nii.gz"), {"Label": 5, "Reduction": 0.5}),
            (open_scan("fracture/001_RI.nii.gz"), {}),
            (opened, {}),
        ):
            simple.SaveData(
                str(self.folder / "model.stl"), simple.ScanSurface(Input=source, **settings)
            )
            self.assertEqual(peers.mesh_repairs(self.folder / "model.stl"), ({}, 1))


if __name__ == "__main__":
    support.main()
