"""Default settings on real patients' scans."""

import functools
import os
import subprocess

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from paraview import simple

import craniotomy
import public_data
import scans
import support
from operating import split_sternum, spread_sternum
from public_data import open_scan
from support import field, latest, voxels

LIVER = 5
VISCERA = [*range(1, 8), 18, 19, 20, 21, 52]  # and the aorta
BONES = [*range(25, 51), *range(69, 79), *range(92, 117)]
BONE_ROW = 2


def place_of(image, index):
    """`index` is z, y, x from the first voxel."""
    place = [0.0] * 3
    at = np.array(index[::-1], float) + image.GetExtent()[::2]
    image.TransformContinuousIndexToPhysicalPoint(at, place)
    return np.array(place)


def resampled(source, image):
    """The nearest voxels of `source`, on the grid of `image`, whose axes may be reversed."""
    own, indices = latest(source), []
    for axis, size in enumerate(image.GetDimensions()[::-1]):
        ends = np.zeros((2, 3))
        for end, index in zip(ends, (0, size - 1), strict=True):
            place = place_of(image, np.eye(3)[axis] * index)
            own.TransformPhysicalPointToContinuousIndex(place, end)
        first, last = ends[:, 2 - axis] - own.GetExtent()[4 - 2 * axis]
        indices.append(np.linspace(first, last, size).round().astype(int))
    return voxels(own)[np.ix_(*indices)]


def millilitres(image, mask):
    return mask.sum() * np.prod(image.GetSpacing()) / 1000


def erode(mask, axes=2):
    return functools.reduce(
        np.logical_and, (np.roll(mask, s, a) for s in (1, -1) for a in range(axes)), mask
    )


def middle_of(mask):
    while (inner := erode(mask)).any():
        mask = inner
    return tuple(np.argwhere(mask)[mask.sum() // 2])


def component_at(mask, seed, axes=2):
    grown = np.zeros_like(mask)
    grown[seed] = True
    while (wider := ~erode(~grown, axes) & mask).sum() > grown.sum():
        grown = wider
    return grown


def enclosed_by(contours, image):
    """The samples of an axial slice that lie within the lines, by the even-odd rule."""
    lines = support.vtk_to_numpy(contours.GetLines().GetConnectivityArray())
    offsets = support.vtk_to_numpy(contours.GetLines().GetOffsetsArray())
    points = support.vtk_to_numpy(contours.GetPoints().GetData())
    points = ((points - image.GetOrigin()) / image.GetSpacing())[:, :2]
    crossings = np.zeros(image.GetDimensions()[1::-1], int)
    for ring in np.split(points[lines], offsets[1:-1]):
        for (x0, y0), (x1, y1) in zip(ring, np.roll(ring, -1, 0), strict=True):
            for y in range(*sorted(int(np.ceil(end - 1e-3)) for end in (y0, y1))):
                crossings[y, int(np.ceil(x0 + (x1 - x0) * (y + 1e-3 - y0) / (y1 - y0)))] += 1
    return crossings.cumsum(1) % 2 == 1


def front_skin(image, z, x):
    return place_of(image, (z, np.argmax(voxels(image)[z, :, x] > -300), x))


@public_data.needs("clinical")
class Clinical(support.TestCase):
    def test_the_modality_is_known_and_the_user_has_the_last_word(self):
        kinds = {
            "CT": [
                "liver",
                "organs/ct.nii.gz",
                "fracture/001_SA.nii.gz",
                "slicer-seg/CTChest4.nrrd",
            ],
            "PET": ["PET"],
            "Labels": [
                "organs/labels.nii.gz",
                "thigh-mask.nii.gz",
                "slicer-seg/Segmentation.seg.nrrd",
                "slicer-seg/SegmentationOverlapping.seg.nrrd",
            ],
        }
        for kind, names in kinds.items():
            for name in names:
                self.assertEqual(scans.survey(open_scan(name))["Modality"], [kind], name)
        chosen = open_scan("organs/ct.nii.gz", Modality="MR")
        self.assertEqual(scans.survey(simple.CleanScan(Input=chosen))["Modality"], ["MR"])

    def test_a_ct_with_no_air_or_header_is_still_a_ct_and_pet_is_still_pet(self):
        liver = voxels(latest(open_scan("liver")))[:24, 230:330, 150:280]
        self.assertGreater(liver.min(), -500)
        pet = latest(open_scan("PET"))
        for kind, image in (
            ("CT", scans.make_image(liver.copy())),
            ("PET", scans.make_image(voxels(pet), pet.GetSpacing())),
        ):
            self.assertEqual(scans.survey(scans.as_source(image))["Modality"], [kind])

    def test_a_masked_bone_is_drawn_measured_and_moved_as_bone(self):
        hip = open_scan("fracture/001_LI.nii.gz")
        alpha = support.output(simple.ShearWarpImage(Input=hip, ImageSize=[200, 200]))[..., 3]
        self.assertTrue(0.005 < (alpha > 128).mean() < 0.1, "a box, or nothing")
        assert_allclose(field(latest(simple.MarchingSquares(Input=hip)), "Volumes"), [303e3], 0.03)
        tissue = support.point_array(latest(simple.ChainMail(Input=hip), 1), "Tissue")
        self.assertEqual(set(tissue), {-1, BONE_ROW})

    def test_every_label_is_drawn_and_contoured(self):
        labels = open_scan("organs/labels.nii.gz")
        opacity = np.reshape(scans.survey(labels)["OpacityPoints"], (-1, 2))
        present = np.unique(voxels(latest(labels)))
        assert_array_equal(np.interp(present, *opacity.T) > 0.3, present > 0)
        mask = open_scan("fracture/001_LI_mask.nii.gz")
        volumes = field(latest(simple.MarchingSquares(Input=mask)), "Volumes")
        assert_allclose(
            volumes[0] / 1000, millilitres(latest(mask), voxels(latest(mask)) > 0), 0.02
        )

    def test_the_table_goes_and_the_patient_stays(self):
        for name, labels in (
            ("abdomen", "abdomen labels"),
            ("organs/ct.nii.gz", "organs/labels.nii.gz"),
        ):
            reader = open_scan(name)
            before, after = voxels(latest(reader)), voxels(latest(simple.CleanScan(Input=reader)))
            patient = resampled(open_scan(labels), latest(reader)) > 0
            assert_array_equal(after[patient], before[patient])
            self.assertGreater(((before > -300) & (after == -1000)).sum(), 1000)
        for name, behind in (("chest", 455), ("liver", 410), ("abdomen", 422)):
            reader = open_scan(name)
            before, after = voxels(latest(reader)), voxels(latest(simple.CleanScan(Input=reader)))
            self.assertGreater(before[:, behind:].max(), -100)
            self.assertLess(
                (after[:, behind:] > -500).sum(), 0.01 * (before[:, behind:] > -500).sum()
            )
            for own, cleaned in zip(before[::10], after[::10], strict=True):
                flesh = erode(erode(erode((own > -200) & (own < 150))))
                flesh[behind:] = False
                assert_array_equal(cleaned[flesh], own[flesh])
        kept = latest(simple.CleanScan(Input=reader, RemoveTable=0))
        assert_array_equal(voxels(kept), before)

    def test_the_head_holder_goes_and_the_ears_stay(self):
        head = scans.as_source(scans.read_head_ct())
        before, after = voxels(latest(head)), voxels(latest(simple.CleanScan(Input=head)))
        patient = component_at(before > -200, (50, 128, 128), axes=3)
        assert_array_equal(after[patient], before[patient])
        self.assertGreater((before[~patient] > 0).sum(), 30000)
        self.assertLess((after[~patient] > 0).sum(), 10, "only specks in the sinuses are left")

    def test_a_cushion_goes_from_a_scan_that_shows_no_table(self):
        reader = open_scan("thigh")
        before, after = voxels(latest(reader)), voxels(latest(simple.CleanScan(Input=reader)))
        assert_array_equal(after[before > -130], before[before > -130])
        seam = np.s_[:10, 180:, 194:]  # clear of the blurred skin
        self.assertGreater(before[seam].max(), -300)
        self.assertLess(after[seam].max(), -900)

    def test_rigid_nodes_take_little_more_room_than_the_skeleton(self):
        lattice = latest(simple.ChainMail(Input=open_scan("abdomen")), 1)
        labels = latest(open_scan("abdomen labels"))
        rigid = millilitres(lattice, voxels(lattice, "Tissue") == BONE_ROW)
        skeleton = millilitres(labels, np.isin(voxels(labels), BONES))
        self.assertAlmostEqual(rigid / skeleton, 1, delta=0.4)

    def test_the_table_is_no_tissue_and_contrast_is_no_bone(self):
        reader = open_scan("abdomen")
        lattice = latest(simple.ChainMail(Input=reader, NodeStride=[1, 1, 1]), 1)
        tissue = voxels(lattice, "Tissue")[:20, :512, :512]
        self.assertEqual(set(np.unique(tissue[:, 422:])), {-1})
        labels = resampled(open_scan("abdomen labels"), latest(reader))
        self.assertLess((tissue[np.isin(labels, VISCERA)] == BONE_ROW).mean(), 0.003)

    def test_pulls_on_a_chest_go_their_way_and_open_no_pneumothorax(self):
        clean = simple.CleanScan(Input=open_scan("chest"))
        chest, pulled, reached = latest(clean), simple.ChainMail(Input=clean), []
        for z in (70, 130, 190):
            for x in (130, 190, 320, 380):
                pulled.Pulls = [*front_skin(chest, z, x), 0, -20, 0, 0]
                reached.append(-field(latest(pulled), "AchievedMoves")[0, 1])
        print(f"Pulls of 20 mm reach {np.round(reached, 1)}")
        self.assertGreater(np.median(reached), 10)

        lung = simple.ExtractSubset(Input=clean, VOI=[100, 230, 180, 330, 110, 170])
        before = voxels(latest(lung))
        grab = place_of(latest(lung), (30, 75, 75))
        after = latest(simple.ChainMail(Input=lung, Pulls=[*grab, 10, 0, 0, 3]))
        self.assertGreater(field(after, "AchievedMoves")[0, 0], 9)
        count = [((v > -950) & (v < -500)).sum() for v in (before, voxels(after))]
        assert_allclose(count[1], count[0], 0.05)
        self.assertLess((voxels(after)[..., :131] <= -1000).sum(), 1.2 * (before <= -1000).sum())

    def test_a_cut_and_a_pull_open_every_body(self):
        for name, x in (("liver", 180), ("abdomen", 180), ("thigh", 60), ("chest", 170)):
            with self.subTest(name):
                clean = simple.CleanScan(Input=open_scan(name))
                scan = latest(clean)
                skin = front_skin(scan, scan.GetDimensions()[2] // 2, x)
                wound = simple.ChainMail(
                    Input=clean, Pulls=[*np.add(skin, [8, 2, 0]), 15, -5, 0, 4]
                )
                wound.Incisions = [
                    *np.add(skin, [0, -15, -45]),
                    *np.add(skin, [0, -15, 45]),
                    0,
                    45,
                    0,
                ]
                opened = latest(wound)
                self.assertGreater(field(opened, "AchievedMoves")[0, 0], 14)
                gap = opened.FindPoint(np.add(skin, [4, 5, 0]))
                self.assertLess(voxels(opened).ravel()[gap], -800)
                volumes = [millilitres(each, voxels(each) > -500) for each in (scan, opened)]
                self.assertAlmostEqual(*volumes, delta=40)

    def test_the_ribs_hinge_when_a_split_sternum_is_spread(self):
        operation = split_sternum(simple.CleanScan(Input=open_scan("chest")))
        spread_sternum(operation, 22)
        assert_allclose(field(latest(operation), "AchievedMoves")[:, 0], [-22, 22])
        lattice = latest(operation, 1)
        moves = np.linalg.norm(voxels(lattice, "Displacement"), axis=-1)
        is_bone = voxels(lattice, "Tissue") == BONE_ROW
        spine, side = np.s_[30:60, 100:130, 78:87], np.s_[30:60, 60:100, :45]
        self.assertEqual(np.median(moves[spine][is_bone[spine]]), 0)
        self.assertGreater(np.median(moves[side][is_bone[side]]), 3)

    def test_shadows_agree_with_a_ray_caster(self):
        program = f"{os.environ['TROCAR_BUILD']}/tests/test_shearwarp_real_shadows"
        head = scans.as_source(scans.read_head_ct())
        opened = craniotomy.open_skull(simple.CleanScan(Input=head))
        # The chest's bone falls short of the 30 dB that is wanted: see docs/performance.md.
        cases = ("head", head, 30), ("opened head", opened, 30), ("chest", open_scan("chest"), 27.5)
        for name, scan, least in cases:
            image = latest(scan)
            command = [
                program,
                name,
                *map(str, (*image.GetDimensions(), *image.GetSpacing(), least)),
            ]
            done = subprocess.run(command, input=voxels(image).astype("i2").tobytes(), check=False)
            self.assertEqual(done.returncode, 0, name)

    def test_only_the_head_has_a_brain_and_labelled_lungs_and_bones_are_found(self):
        def labels_of(scan):
            image = latest(simple.CleanScan(Input=scan, LabelTissues=1))
            return image, voxels(image, "TissueLabel")

        brain, lung, bone = 4, 6, 7
        head, found = labels_of(scans.as_source(scans.read_head_ct()))
        self.assertAlmostEqual(millilitres(head, found == brain), 1450, delta=150)
        for name in ("chest", "liver", "abdomen", "thigh", "organs/ct.nii.gz"):
            image, found = labels_of(open_scan(name))
            self.assertFalse((found == brain).any(), name)
        truth = resampled(open_scan("organs/labels.nii.gz"), image)
        self.assertGreater(np.mean(found[erode(np.isin(truth, range(10, 15)))] == lung), 0.9)
        self.assertGreater(np.mean(np.isin(truth[found == bone], BONES)), 0.85)

    def click(self, region, place):
        """Returns whether a region was outlined. If none was, an error has to say so."""
        region.SeedPoint = list(place)
        outlined = latest(region, 1).GetNumberOfRows() > 0
        if not outlined:
            self.assertIn("There is no edge", self.messages.GetOutput())
            self.setUp()
        return outlined

    def test_one_click_outlines_an_organ(self):
        reader = open_scan("abdomen")
        scan, region = latest(reader), simple.MarchingSquares(Input=reader, Mode="Region")
        labels, dice = resampled(open_scan("abdomen labels"), scan), {}
        for z, own in enumerate(labels):
            for label in np.unique(own)[1:]:
                seed = middle_of(own == label)
                organ = component_at(own == label, seed)
                if organ.sum() * np.prod(scan.GetSpacing()[:2]) > 500:
                    found = np.zeros_like(organ)
                    if self.click(region, place_of(scan, (z, *seed))):
                        found = enclosed_by(latest(region), scan)
                    overlap = 2 * (found & organ).sum() / (found.sum() + organ.sum())
                    dice.setdefault(label, []).append(overlap)
        organs = np.concatenate([dice.get(label, []) for label in VISCERA])
        everything = np.concatenate(list(dice.values()))
        for name, found in (("organs", organs), ("with muscles and bones", everything)):
            print(f"Median Dice of {len(found)} {name}: {np.median(found):.3f}")
        self.assertGreaterEqual(np.median(organs), 0.85)
        self.assertGreaterEqual(np.median(dice[LIVER]), 0.9)

    def test_a_kidney_without_contrast_is_told_from_the_liver(self):
        reader = open_scan("organs/ct.nii.gz")
        scan, region = latest(reader), simple.MarchingSquares(Input=reader, Mode="Region")
        ratios = []
        for z, kidney in enumerate(voxels(latest(open_scan("organs/labels.nii.gz"))) == 2):
            if kidney.sum() > 110 and self.click(region, place_of(scan, (z, *middle_of(kidney)))):
                area = latest(region, 1).GetValueByName(0, "Area").ToDouble()
                ratios.append(area / 9 / kidney.sum())
        print(f"The kidney's areas over its label's: {np.round(ratios, 1)}")
        self.assertAlmostEqual(np.median(ratios), 1, delta=0.2)
        self.assertGreater(len(ratios), 25)
        self.assertLess(max(ratios), 2.5, "the liver is five times the kidney")


if __name__ == "__main__":
    support.main()
