"""Save Data as SVG."""

import resource
import signal
import tempfile
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from paraview import simple
from vtkmodules.vtkCommonCore import vtkStringArray

import scans
import support

SVG = "{http://www.w3.org/2000/svg}"


def rings(path):
    """Each one's points, and whether it is closed."""
    for part in path.get("d").split("M")[1:]:
        numbers = part.replace("L", "").replace("Z", "").split()
        yield np.array(numbers, float).reshape(-1, 2), "Z" in part


def measure(path):
    """The net area, and the length."""
    area = length = 0
    for ring, closed in rings(path):
        after = np.roll(ring, -1, axis=0)
        area += (ring[:, 0] * after[:, 1] - ring[:, 1] * after[:, 0]).sum() / 2
        length += np.linalg.norm(after - ring, axis=1)[: None if closed else -1].sum()
    return abs(area), length


class Saving(support.TestCase):
    def setUp(self):
        super().setUp()
        self.path = Path(self.enterContext(tempfile.TemporaryDirectory())) / "a <b>&.svg"

    def save(self, source):
        simple.SaveData(str(self.path), source)
        return ElementTree.parse(self.path).getroot()

    def test_every_mode_has_the_tables_areas_and_perimeters_at_true_scale(self):
        blocks = np.random.default_rng(1).integers(0, 4, (2, 6, 7)).repeat(5, 1).repeat(4, 2)
        image = scans.make_image(np.pad(blocks, [(0, 0), (1, 1), (1, 1)]).astype(np.int16))
        image.SetSpacing(0.5, 0.8, 2)
        image.SetDirectionMatrix([0.8, 0, 0.6, 0, -1, 0, -0.6, 0, 0.8])
        contours = simple.MarchingSquares(Input=scans.as_source(image), Values=[0.5, 2, 2.5])
        for contours.Mode, contours.JoinLines in [("Lines", 0)] + [
            (mode, 1) for mode in ("Lines", "Filled", "Bands", "Labels")
        ]:
            root, table = self.save(contours), support.latest(contours, 1)
            size = [root.get("width"), root.get("height")]
            self.assertEqual(size, [f"{side}mm" for side in root.get("viewBox").split()[2:]])
            self.assertEqual([g.get("id") for g in root.iter(f"{SVG}g")], ["slice-0", "slice-1"])
            slices, values, *sizes = (
                support.vtk_to_numpy(table.GetColumnByName(name))
                for name in ("Slice", "Value", "Area", "Perimeter")
            )
            for number, group in enumerate(root.iter(f"{SVG}g")):
                self.assertEqual(len(group), len(set(values)))
                for path in group:
                    own = (slices == number) & (values == float(path.get("data-value")))
                    np.testing.assert_allclose(measure(path), np.array(sizes)[:, own].sum(1), 1e-6)

    def test_it_is_seen_as_the_world_is_whichever_way_the_grid_runs(self):
        values = np.zeros((1, 12, 12))
        values[0, 1:11, 1:3] = values[0, 1:3, 1:7] = 1
        for flip in (1, -1):
            image = scans.make_image(np.ascontiguousarray(values[..., ::flip]))
            image.SetDirectionMatrix([flip, 0, 0, 0, 1, 0, 0, 0, 1])
            root = self.save(simple.MarchingSquares(Input=scans.as_source(image), Values=[0.5]))
            ((ring, closed),) = rings(next(root.iter(f"{SVG}path")))
            self.assertTrue(closed)
            self.assertEqual(ring[ring[:, 1] < 7, 0].max(), 2, "an L, upright")

    def test_a_patient_is_seen_from_the_feet_with_letters(self):
        values = np.zeros((1, 12, 12))
        values[0, 1:11, 1:3] = values[0, 1:3, 1:7] = 1  # along the right side and the front
        image, space = scans.make_image(values), vtkStringArray()
        space.SetName("PatientSpace")
        space.InsertNextValue("LPS")
        image.GetFieldData().AddArray(space)
        root = self.save(simple.MarchingSquares(Input=scans.as_source(image), Values=[0.5]))
        ((ring, _),) = rings(next(root.iter(f"{SVG}path")))
        self.assertEqual(ring[ring[:, 1] > 3, 0].max(), 2, "along the left and the top")
        at = {t.text: (float(t.get("x")), float(t.get("y"))) for t in root.iter(f"{SVG}text")}
        self.assertTrue(at["R"][0] < 0 < 6 < at["L"][0] and at["A"][1] < 0 < 10 < at["P"][1])

    def test_an_open_line_stays_open(self):
        ramp = scans.as_source(scans.make_image(np.arange(25.0).reshape(1, 5, 5) % 5))
        root = self.save(simple.MarchingSquares(Input=ramp, Values=[1.5], JoinLines=0))
        ((line, closed),) = rings(next(root.iter(f"{SVG}path")))
        self.assertEqual((len(line), closed), (5, False))

    def test_a_failure_leaves_the_old_file(self):
        self.path.write_text("old")
        with self.assert_reports("not in one plane"):
            simple.SaveData(str(self.path), simple.Sphere())
        limits = resource.getrlimit(resource.RLIMIT_FSIZE)
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        with self.assert_reports("File too large"):
            resource.setrlimit(resource.RLIMIT_FSIZE, (5000, limits[1]))
            try:
                simple.SaveData(str(self.path), simple.MarchingSquares(Input=simple.Metaballs()))
            finally:
                resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        self.assertEqual([path.read_text() for path in self.path.parent.iterdir()], ["old"])


if __name__ == "__main__":
    support.main()
