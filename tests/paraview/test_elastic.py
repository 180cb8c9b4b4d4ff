"""The elastic model: against CalculiX, and what a surgeon expects of cuts, bone and contact."""

import json
import os
import tempfile

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from paraview import simple

import calculix
import craniotomy
import scans
import support
import wound
from operating import elastic, hold_block, largest_miss
from support import field, latest, voxels

AIR, FLESH, BONE = -1000, 40, 1000


def body(*boxes, shape=(40, 24, 56)):
    """Returns an image of air with a value in each box, which is indexed by z, y and x."""
    values = np.full(shape, AIR, np.int16)
    for value, box in boxes:
        values[box] = value
    return scans.make_image(values)


def flesh_on_bone(*more):
    """Bone from z = 8 to 13, between a deep layer of flesh and one up to z = 19."""
    return body((FLESH, np.s_[2:20, 2:-2, 2:-2]), (BONE, np.s_[8:14, 2:-2, 2:-2]), *more)


def achieved(operation):
    return field(latest(operation), "AchievedMoves")


def moved_nodes(operation, box):
    """Returns where the nodes in a box have gone, for a lattice with a node at every voxel."""
    moves = voxels(latest(operation, 1), "Displacement")
    return (np.stack(np.indices(moves.shape[:3])[::-1], -1) + moves)[box].reshape(-1, 3)


def on_scan(operation, image):
    """Returns the deformed values on the grid of `image`, without the padding."""
    output = latest(operation)
    first = np.subtract(image.GetExtent()[::2], output.GetExtent()[::2])[::-1]
    return voxels(output)[tuple(map(slice, first, first + voxels(image).shape))]


def value_at(operation, point):
    image = latest(operation)
    return voxels(image).ravel()[image.FindPoint(point)]


def loop(corners, depth):
    return wound.rows_along([*corners, corners[0]], depth)


class Mechanics(support.TestCase):
    def test_against_calculix(self):
        for name, expected in json.loads(calculix.RESULTS.read_text()).items():
            with self.subTest(name):
                operation = hold_block(calculix.BLOCKS[name])
                miss = largest_miss(operation, calculix.BLOCKS[name], expected["moves"])
                miss /= np.linalg.norm(expected["moves"], axis=1).max()
                force = field(latest(operation), "Forces")[0]
                scale = calculix.BLOCKS[name].bending_force() or np.linalg.norm(expected["force"])
                error = np.linalg.norm(force - expected["force"]) / scale
                print(f"{name}: moves {100 * miss:.1f}%, force {100 * error:.1f}%")
                self.assertLess(miss, 0.03)
                self.assertLess(error, 0.1)

    def test_a_scan_that_is_turned_by_45_degrees_deforms_alike(self):
        found = []
        for degrees in (0, 45):
            turn = calculix.rotation([0, 0, degrees])
            places = np.stack(np.mgrid[-4:17, -30:31, -30:31][::-1], -1)
            x, y, z = np.moveaxis(places @ turn, -1, 0)
            inside = (abs(x) < 24.5) & (abs(y) < 14.5) & (z > -3) & (z < 13)
            image = scans.make_image(np.where(inside, np.where(z < 1, BONE, FLESH), AIR))
            image.SetOrigin(-30, -30, -4)
            cut = np.array([[0.5, -9, 16], [0.5, 9, 16], [0, 0, -20]]) @ turn.T
            pull = np.array([[5, 0, 12], [8, 2, 5]]) @ turn.T
            operation = elastic(image, SoftIncisions=cut.ravel().tolist(), Pulls=[*pull.flat, 4])
            lattice = latest(operation, 1)
            probes = np.stack(np.mgrid[-19:22:8, -10:11:5, 3:12:4], -1).reshape(-1, 3) @ turn.T
            moves = support.point_array(lattice, "Displacement")
            found.append(moves[[lattice.FindPoint(probe) for probe in probes]] @ turn)
        miss = np.linalg.norm(found[0] - found[1], axis=1).max()
        print(f"Turned by 45 degrees, nodes differ by {miss:.2f} of their spacing")
        self.assertLess(miss, 1)
        self.assertGreater(abs(found[0]).max(), 7)

    def test_two_retractors_act_together_and_stop_before_tissue_tears(self):
        def both(move):
            return [16, 11.5, 19.5, -move, 0, 0, 5, 39, 11.5, 19.5, move, 0, 0, 5]

        operation = elastic(body((FLESH, np.s_[16:24, 8:16, 15:41])), Pulls=both(5))
        assert_array_equal(achieved(operation), [[-5, 0, 0], [5, 0, 0]])
        forces = field(latest(operation), "Forces")
        assert_allclose(forces[0], -forces[1], atol=0.01 * forces[1, 0])
        operation.Pulls = both(60)
        self.assertTrue(8 < achieved(operation)[1, 0] < 20, achieved(operation))
        self.assertAlmostEqual(achieved(operation)[:, 0].sum(), 0, delta=1)
        self.assertGreater(field(latest(operation), "Forces")[1, 0], forces[1, 0])

    def test_a_loose_bone_floats_in_its_flesh_and_keeps_its_shape(self):
        chip = np.s_[17:23, 9:15, 24:32]
        image = body(
            (FLESH, np.s_[14:26, 6:18, 10:50]), (BONE, np.s_[10:30, 4:20, 4:10]), (BONE, chip)
        )
        operation = elastic(image, Pulls=[48, 12, 20, -4, 0, 18, 3])
        rest, moved = (
            np.stack(np.mgrid[chip][::-1], -1).reshape(-1, 3),
            moved_nodes(operation, chip),
        )
        distances = [np.linalg.norm(p[:, None] - p, axis=-1) for p in (rest, moved)]
        assert_allclose(*distances, atol=1e-3)
        self.assertGreater(np.ptp((moved - rest)[:, 2]), 2, "it has not turned")

    def test_the_result_depends_on_the_properties_alone(self):
        settings = {
            "Releases": [40, 12, 17, 30],
            "SoftIncisions": [45.5, -5, 25, 45.5, 30, 25, 0, 0, -30],
        }
        dragged = elastic(flesh_on_bone(), **settings)
        dragged.Dragging = 1
        for step in 8 - 8 * 0.75 ** np.arange(1, 35):
            dragged.Pulls = [43, 12, 18, -step * step / 4, 0, 2 * step, 3]
            preview = voxels(latest(dragged, 1), "Displacement").copy()
        dragged.Dragging = 0
        fresh = elastic(flesh_on_bone(), Pulls=list(dragged.Pulls), **settings)
        assert_array_equal(voxels(latest(dragged)), voxels(latest(fresh)))
        self.assertLess(abs(preview - voxels(latest(fresh, 1), "Displacement")).max(), 0.25)

    def test_a_state_file_keeps_the_operation(self):
        with tempfile.TemporaryDirectory() as folder:
            operation = simple.ChainMail(Input=simple.Wavelet(), Model="Elastic")
            support.assign(
                operation, Placements=[0, 0, 8, 1, 0, 2, 0, 20, 0, 2], Waypoints=[0, 0, 0, 2]
            )
            expected = voxels(latest(operation), "RTData").copy()
            simple.SaveState(f"{folder}/state.pvsm")
            support.clear_session()
            simple.LoadState(f"{folder}/state.pvsm")
        loaded = simple.FindSource("ChainMail1")
        assert_array_equal(voxels(latest(loaded), "RTData"), expected)

    def test_bad_rows_are_named(self):
        for name, rows, words in (
            ("Materials", [0, -1, 0.4], "Row 1 of Materials"),
            ("Materials", [5, 1, 0.4, 0, 1, 0.4], "Materials is out of order"),
            ("Waypoints", [1, 0, 0, 0], "is for handle 1, and there are 1"),
            ("Placements", [9, 9, 99, 1, 0, 0, 0, 0, 0, 0], "Placement 1 grabs at"),
            ("Placements", [9, 9, 9], "Placements has 3 numbers"),
            ("Placements", [30, 12, 4, 0, 0, 0, 1e9, 0, 0, 0], "The path of handle 1"),
        ):
            with self.subTest(words), self.assert_reports(words):
                operation = elastic(flesh_on_bone(), Pulls=[9, 9, 18, 0, 0, 1, 0], **{name: rows})
                self.assertEqual(latest(operation).GetNumberOfPoints(), 0)


class Bone(support.TestCase):
    def test_a_placed_fragment_lands_exactly_and_whole_on_any_grid(self):
        z, y, x = np.mgrid[-20:21, -20:21, -20:21]
        inside = 9 * (1 - np.sqrt((x / 15) ** 2 + (y / 9) ** 2 + (z / 7) ** 2))
        move, turn, grab = (
            np.array([4.3, -2.1, 7.7]),
            np.array([20, -100, 55]),
            np.array([13.0, 0, 0]),
        )
        for direction in (np.eye(3), calculix.rotation([10, 25, 0]) * [1, -1, 1]):
            image = scans.make_image(np.clip(250 + 500 * inside, AIR, 1500))
            image.SetDirectionMatrix(direction.ravel())
            image.SetOrigin(direction @ [-20, -20, -20])
            held = direction @ grab
            operation = elastic(
                image, Anchor="None", Placements=[*held, *move, *turn, 0], NodeStride=[2] * 3
            )
            assert_allclose(field(latest(operation), "AchievedTurns"), [turn], atol=0.01)
            output = latest(operation)
            weights = np.clip((voxels(output) - 250) / 500 + 0.5, 0, 1)
            points = (
                np.stack(np.indices(weights.shape)[::-1], -1) + output.GetExtent()[::2]
            ).reshape(-1, 3)
            points = points @ direction.T + output.GetOrigin()
            centre = np.average(points, 0, weights.ravel())
            assert_allclose(centre, held + move - calculix.rotation(turn) @ held, atol=0.1)
            long_axis = np.linalg.eigh(np.cov(points.T, aweights=weights.ravel()))[1][:, 2]
            off_axis = np.linalg.norm(
                np.cross(long_axis, calculix.rotation(turn) @ direction[:, 0])
            )
            self.assertLess(np.degrees(off_axis), 0.1)
            assert_allclose(weights.sum(), np.clip(inside + 0.5, 0, 1).sum(), 0.01)

    def test_two_pulls_turn_one_fragment(self):
        rod = body((BONE, np.s_[18:23, 10:15, 8:49]))
        operation = elastic(
            rod, Anchor="None", Pulls=[8, 12, 20, 4, 0, -12, 0, 48, 12, 20, -4, 0, 12, 0]
        )
        assert_allclose(achieved(operation), [[4, 0, -12], [-4, 0, 12]], atol=0.01)

    def test_a_soft_incision_stops_at_bone_and_leaves_it_whole(self):
        operation = elastic(flesh_on_bone(), SoftIncisions=[27.5, -5, 25, 27.5, 30, 25, 0, 0, -30])
        operation.Pulls = [30, 12, 18, 4, 0, 1, 2, 30, 12, 3, 3, 0, 0, 1]
        moves = voxels(latest(operation, 1), "Displacement")[:, 12, :, 0]
        self.assertTrue(moves[18, 28] > 3 and moves[18, 27] == 0, "the near flesh is not cut")
        self.assertGreater(moves[3, 27], 1, "the flesh behind the bone is cut")
        assert_array_equal(on_scan(operation, flesh_on_bone())[8:14, 2:22, 2:54], BONE)

    def test_a_saw_line_shows_and_spares_the_flesh(self):
        image = flesh_on_bone()
        for model in ("Elastic", "ChainMail"):
            operation = elastic(
                image, Model=model, Osteotomies=[27.3, -5, 25, 27.3, 30, 25, 0, 0, -30]
            )
            changed = voxels(latest(operation)) != voxels(image)
            self.assertLess(voxels(latest(operation))[8:14, 2:-2, 27].max(), 250)
            self.assertEqual(set(np.nonzero(changed)[2]) - {27, 28}, set())
            self.assertFalse(changed[voxels(image) == FLESH].any())

    def test_a_closed_saw_line_frees_its_piece_wherever_it_starts(self):
        image, settings = flesh_on_bone(), {"Releases": [28, 12, 11, 90]}
        for stride in (1, 2):
            for start in (12.2, 13.4, 15):
                with self.subTest(stride=stride, start=start):
                    corners = [
                        (x, y, start) for x, y in ((19, 6.5), (35, 5.2), (36.6, 17), (20, 18))
                    ]
                    operation = elastic(image, NodeStride=[stride] * 3, **settings)
                    operation.Placements = [28, 12, 10.5, 0, 0, 9, 0, 0, 0, 0]
                    assert_array_equal(achieved(operation), [[0, 0, 0]])
                    operation.Osteotomies = loop(corners, (0, 0, 6 - start))
                    assert_array_equal(achieved(operation), [[0, 0, 9]])
                    self.assertEqual(value_at(operation, (28, 12, 20)), BONE)
                    self.assertEqual(value_at(operation, (28, 12, 11)), AIR)

    def test_a_grip_on_a_flap_leaves_the_loose_bone_under_it(self):
        corners = [(x, y, 15) for x, y in ((30, 6), (46, 6), (46, 18), (30, 18))]
        operation = elastic(
            flesh_on_bone(), Osteotomies=loop(corners, (0, 0, -9)), Releases=[45, 12, 30, 26]
        )
        operation.Pulls = [38, 12, 18, 0, 0, 8, 7]
        self.assertEqual(achieved(operation)[0, 2], 8)
        assert_allclose(voxels(latest(operation, 1), "Displacement")[11, 12, 38], 0, atol=0.01)


class Contact(support.TestCase):
    def test_bone_stops_at_bone_and_waypoints_lead_round_it(self):
        image = body((BONE, np.s_[2:22, 2:-2, 26:34]), (BONE, np.s_[8:16, 8:16, 6:14]))
        operation = elastic(image, Placements=[10, 12, 12, 34, 0, 0, 0, 0, 0, 0])
        self.assertAlmostEqual(achieved(operation)[0, 0], 12, delta=1)
        self.assertGreater(field(latest(operation), "Forces")[0, 0], 0)
        operation.Waypoints = [0, 0, 0, 18, 0, 34, 0, 18]
        assert_array_equal(achieved(operation), [[34, 0, 0]])
        operation.Progress = 0.5
        assert_allclose(achieved(operation), [[17, 0, 18]], atol=1e-3)

    def test_a_bone_flap_goes_back_into_its_hole_and_presses_the_brain(self):
        image = body(
            (FLESH, np.s_[5:14, 2:-2, 2:-2]),
            (BONE, np.s_[14:19, 2:-2, 2:-2]),
            (BONE, np.s_[2:5, 2:-2, 2:-2]),
        )
        corners = [(x, y, 20) for x, y in ((19, 6.5), (35, 5.2), (36.6, 17), (20, 18))]
        operation = elastic(
            image,
            Osteotomies=loop(corners, (0, 0, -8)),
            Releases=[28, 12, 40, 32],
            Pins=[4, 4, 16, 0],
        )
        support.assign(
            operation, Placements=[28, 12, 16, 0, 0, -3, 0, 0, 0, 0], Waypoints=[0, 0, 0, 12]
        )
        assert_array_equal(achieved(operation), [[0, 0, -3]])
        brain = moved_nodes(operation, np.s_[13, 2:-2, 2:-2])
        is_under = (abs(brain[:, :2] - [28, 11.7]) < [6.5, 3.5]).all(1)
        self.assertLess(brain[is_under, 2].max(), 13 - 3 + 1)

    def test_flesh_slides_on_released_bone_and_does_not_sink_into_it(self):
        z, _, x = np.mgrid[:40, :16, :56]
        radius = np.hypot(x - 28, z + 4)
        image = scans.make_image(np.select([radius < 24, radius < 30], [BONE, FLESH], AIR))
        operation = elastic(image, Releases=[40, 8, 22, 30], Pulls=[43, 8, 18.5, 6.5, 0, -6.5, 3])
        assert_array_equal(achieved(operation), [[6.5, 0, -6.5]])
        flesh = moved_nodes(operation, voxels(image) == FLESH)
        self.assertGreater(np.hypot(flesh[:, 0] - 28, flesh[:, 2] + 4).min(), 24 - 1)
        self.assertGreater(moved_nodes(operation, np.s_[21, 8, 28])[0, 0], 28 + 3, "it sticks")

    def test_flesh_that_is_pressed_as_far_as_it_goes_stays_out_of_released_bone(self):
        image = flesh_on_bone()
        for handles in (
            {"Pulls": [28, 12, 19, 0, 0, -12, 3]},
            {"Placements": [28, 12, 19, 4, 0, -12, 0, 0, 0, 3, 14, 12, 19, -2, 0, -12, 0, 0, 0, 2]},
        ):
            operation = elastic(image, Releases=[24, 12, 14, 18], **handles)
            self.assertGreater(achieved(operation)[:, 2].min(), -7)
            self.assertGreater(
                moved_nodes(operation, np.s_[14:20, 2:-2, 2:-2])[:, 2].min(), 13.5 - 1
            )

    def test_random_presses_never_drive_flesh_through_released_bone(self):
        random, depths = np.random.default_rng(1), []
        for case in range(int(os.environ.get("TROCAR_OPERATIONS", "16"))):
            lowest, highest = [14, 7, 19, -8, -8, -14, 0], [40, 17, 19, 8, 8, -3, 4]
            pulls = random.uniform(lowest, highest, (random.integers(1, 4), 7))
            operation = elastic(flesh_on_bone(), Releases=[27, 12, 14, 20], Dragging=case % 2)
            operation.SoftIncisions = (
                [27.5, -5, 25, 27.5, 30, 25, 0, 0, -30] if case % 4 < 2 else []
            )
            for part in np.linspace(0.1, 1, 8) if case % 2 else [1]:
                operation.Pulls = np.ravel(pulls * [1, 1, 1, part, part, part, 1]).tolist()
                flesh = moved_nodes(operation, np.s_[14:20, 2:-2, 2:-2])
            depths.append(13.5 - flesh[abs(flesh[:, 1] - 11.5) < 8.5, 2].min())
        print(f"Flesh sinks {np.quantile(depths, [0.5, 0.9, 1]).round(2)} voxels into bone")
        self.assertLess(np.median(depths), 1)
        self.assertLess(max(depths), 1.5)

    def test_a_crumb_of_flesh_in_released_bone_goes_with_the_bone(self):
        crumb = np.s_[11, 12, 28:30]
        image = body((BONE, np.s_[8:15, 8:16, 22:36]), (FLESH, crumb))
        operation = elastic(image, Releases=[28, 12, 11, 20], Anchor="None")
        operation.Placements = [23, 9, 9, 6, 0, 7, 0, 0, 0, 0]
        assert_allclose(moved_nodes(operation, crumb), [[34, 12, 18], [35, 12, 18]], atol=0.01)

    def test_flesh_on_a_pinned_bone_can_be_pulled(self):
        image = flesh_on_bone((BONE, np.s_[20:23, 8:16, 10:40]), (FLESH, np.s_[23:29, 8:16, 10:40]))
        operation = elastic(image, Pins=[12, 12, 21, 2], Pulls=[34, 12, 27, 1.5, 0, 0, 5.5])
        self.assertGreater(achieved(operation)[0, 0], 0.5)
        assert_array_equal(voxels(latest(operation, 1), "Displacement")[20:23, 8:16, 10:40], 0)

    def test_one_lip_of_a_cut_pushes_the_other(self):
        operation = elastic(flesh_on_bone(), SoftIncisions=[27.5, -5, 25, 27.5, 30, 25, 0, 0, -30])
        operation.Placements = [31, 11.5, 18, -3, 0, 0, 0, 0, 0, 3]
        self.assertEqual(achieved(operation)[0, 0], -3)
        pushing, pushed = (moved_nodes(operation, np.s_[17:19, 10:14, x])[:, 0] for x in (28, 27))
        self.assertLess((pushed - pushing).max(), 0)
        self.assertLess(pushed.max(), 27 - 1)

    def test_a_folded_flap_lies_on_the_skin(self):
        operation = elastic(flesh_on_bone(), Releases=[60, 12, 16, 31])
        operation.Pulls = [52, 11.5, 17, -36, 0, 5, 3]
        operation.Waypoints = [0, -6, 0, 14, 0, -20, 0, 20, 0, -34, 0, 15]
        assert_allclose(achieved(operation), [[-36, 0, 5]], atol=1.5)
        flap, skin = (
            moved_nodes(operation, box) for box in (np.s_[19, 9:15, 49:54], np.s_[19, 9:15, 14:19])
        )
        self.assertGreater(flap[:, 2].min(), skin[:, 2].min())
        underside = moved_nodes(operation, np.s_[14, 12, 48])[0]
        self.assertGreater(underside[2], flap[:, 2].max())

    def test_a_release_parts_labelled_organs(self):
        image = body((FLESH, np.s_[8:26, 2:-2, 10:46]), (BONE, np.s_[4:8, 2:-2, 10:46]))
        labels = np.zeros(voxels(image).shape, np.uint8)
        labels[18:26, 6:18, 20:36] = 5
        array = scans.make_image(labels).GetPointData().GetScalars()
        array.SetName("Labels")
        image.GetPointData().AddArray(array)
        operation = elastic(image, Releases=[28, 12, 26, 16], Pulls=[28, 12, 25, 0, 0, 12, 3])
        moves = voxels(latest(operation, 1), "Displacement")[..., 2]
        assert_allclose(moves, np.where(labels, 12, 0), atol=0.3)
        assert_allclose((voxels(latest(operation), "Labels") == 5).sum(), labels.sum() / 5, 0.08)


@support.needs("invesalius-examples", scans.HEAD_CT.exists())
class Head(support.TestCase):
    def test_the_demos_flap_keeps_its_volume_and_the_brain_shows(self):
        head = scans.read_head_ct()
        operation = craniotomy.incise(scans.as_source(head))
        craniotomy.fold_flap(operation)
        soft = [((v > -500) & (v < 250)).sum() for v in (voxels(head), voxels(latest(operation)))]
        change = (soft[1] - soft[0]) * np.prod(head.GetSpacing()) / 1000
        print(f"The folded flap changes the soft tissue by {change:.2f} ml")
        self.assertLess(abs(change), 2)
        craniotomy.saw(operation)
        craniotomy.lift_bone(operation)
        assert_allclose(achieved(operation), [operation.Pulls[3:6], operation.Placements[3:6]])
        for x in range(184, 200):
            self.assertLess(value_at(operation, (x + 2, 122, 103)), -900)
        self.assertTrue(0 < value_at(operation, (178, 122, 103)) < 60)


if __name__ == "__main__":
    support.main()
