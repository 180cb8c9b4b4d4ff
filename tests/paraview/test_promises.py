"""What every feature promises, as one table of promises against cases.

As a script with `results FILE` or `capped`, it does its part in a process of its own.
"""

import contextlib
import ctypes
import resource
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from vtkmodules import vtkCommonCore
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonDataModel import vtkImageData, vtkPolyData, vtkTable
from vtkmodules.vtkFiltersSources import vtkSphereSource

import cases
import scans
import site_jobs
import sites
import support

INTEGERS = ("Char", "Short", "Int", "Long", "LongLong")
TYPES = (*INTEGERS, *(f"Unsigned{name}" for name in INTEGERS), "SignedChar", "IdType", "Float")
ABSURD = {
    "vtkSMIntVectorProperty": [-(2**31), -1, 0, 99, 2**31 - 1],
    "vtkSMDoubleVectorProperty": [np.nan, np.inf, -1e300, 1e30, 1e-320, 0, -1],
}
# Of a display, the rest are ParaView's own.
DISPLAYED = (
    "ShearWarp",
    "RayTrace",
    "GradientOpacity",
    "ScalarOpacityUnit",
    "Cropping",
    "Specular",
)


def volume(voxels=None):
    """From 0 to 120, so that every type holds it."""
    lumps = ((support.voxels(support.lumps()) + 1000) // 20).astype(float)
    image = scans.make_image(lumps if voxels is None else voxels(lumps))
    image.SetOrigin(-20, -20, -20)
    return image


def surface():
    ball = vtkSphereSource()
    ball.SetRadius(15)
    ball.Update()
    points = ball.GetOutput().GetPoints()
    points.SetData(numpy_to_vtk(vtk_to_numpy(points.GetData()).round().astype(float), deep=True))
    ball.GetOutput().GetPointData().Initialize()
    return ball.GetOutput()


def input_for(case):
    return volume() if case in cases.OF_VOLUMES else surface()


def values_of(data):
    return (
        data.GetPointData().GetScalars() if data.IsA("vtkImageData") else data.GetPoints().GetData()
    )


def with_neighbours(mesh, point):
    corners = vtk_to_numpy(mesh.GetPolys().GetConnectivityArray()).reshape(-1, 3)
    return set(corners[(corners == point).any(1)].ravel())


def start(case, data=None):
    return case(scans.as_source(input_for(case) if data is None else data))


def edit(job, own, element, value):
    own.SetElement(element, value)
    job.proxy.UpdateVTKObjects()
    return job


def rerun(job):
    if job.view:
        job.proxy.Input.GetClientSideObject().GetOutputDataObject(0).Modified()
        job.proxy.Input.SMProxy.MarkModified(job.proxy.Input.SMProxy)
        job.view.StillRender()
    else:
        job.proxy.GetClientSideObject().Modified()
        job.proxy.GetClientSideObject().Update()


class HeapInfo(ctypes.Structure):
    _fields_ = (("numbers", ctypes.c_size_t * 10),)


MALLINFO = ctypes.CFUNCTYPE(HeapInfo)(("mallinfo2", ctypes.CDLL(None)))


def bytes_in_use():
    numbers = MALLINFO().numbers
    return numbers[4] + numbers[7]  # mapped, and on the heap


class Promises(support.TestCase):
    def each(self, which=cases.ALL):
        for case in which:
            yield case
            support.clear_session()

    def assert_same(self, found, expected, error=1):
        self.assertGreater(expected.std(), 2, "the job shows nothing")
        np.testing.assert_allclose(found, expected, atol=error)

    def assert_done_or_refused(self, prepare, has_input=True):
        """The job that `prepare` gives either says why it has no result, or has a finite one."""
        with site_jobs.quietly() as messages:
            job = prepare()
            found = job.result()
        if said := messages.GetOutput():
            self.assertFalse(found.any() if job.view else found.size, said)
        elif has_input and found.size:
            self.assertTrue(np.isfinite(found).all())
        elif has_input:  # a contour may well be empty, and only a run that succeeds is timed
            self.assertEqual(job.proxy.GetXMLName(), "MarchingSquares")
            self.assertTrue(support.latest(job.proxy).GetFieldData().HasArray("Seconds"))

    def test_every_scalar_type(self):
        for case in self.each(cases.OF_VOLUMES + cases.OF_SURFACES):
            expected = start(case).result()
            for kind in TYPES if case in cases.OF_VOLUMES else ("Float", "Int"):
                with self.subTest(case.__name__, kind=kind):
                    data, array = input_for(case), getattr(vtkCommonCore, f"vtk{kind}Array")()
                    array.DeepCopy(values_of(data))
                    (
                        data.GetPointData().SetScalars
                        if data.IsA("vtkImageData")
                        else data.GetPoints().SetData
                    )(array)
                    self.assert_same(start(case, data).result(), expected)

    def test_inputs_stay_as_they_are_and_seconds_are_given(self):
        for case in self.each():
            with self.subTest(case.__name__):
                data = input_for(case)
                before, job = vtk_to_numpy(values_of(data)).copy(), start(case, data)
                job.result()
                np.testing.assert_array_equal(vtk_to_numpy(values_of(data)), before)
                if not job.view and case not in (cases.nifti, cases.lamp):
                    self.assertGreater(support.field(support.latest(job.proxy), "Seconds")[0], 0)

    def test_the_order_of_the_voxels_does_not_matter(self):
        """Turned and mirrored grids that hold the same body, with an extent that is off zero."""
        for case in self.each(cases.OF_VOLUMES):
            expected = start(case).result()
            for name, change, direction, origin in (
                ("mirrored", lambda v: v[:, ::-1], [1, 0, 0, 0, -1, 0, 0, 0, 1], [-23, 18, -20]),
                (
                    "turned",
                    lambda v: v.swapaxes(1, 2)[:, ::-1],
                    [0, -1, 0, 1, 0, 0, 0, 0, 1],
                    [18, -23, -20],
                ),
            ):
                with self.subTest(case.__name__, grid=name):
                    image = volume(lambda v, change=change: change(v).copy())
                    image.SetExtent(3, 43, -2, 38, 0, 40)
                    image.SetDirectionMatrix(direction)
                    image.SetOrigin(origin)
                    self.assertLess(
                        np.abs(start(case, image).result() - expected).mean(),
                        # ChainMail splits each cell into tetrahedra along the grid's diagonal.
                        (0.03 if case in (cases.chainmail, cases.elastic) else 0.004)
                        * expected.std(),
                    )

    def test_an_oblique_grid(self):
        turn = np.array([[0.8, 0, 0.6], [0, -1, 0], [-0.6, 0, 0.8]])
        places = np.mgrid[-20:21, -20:21, -20:21].T @ turn.T
        image = scans.make_image((support.lumps_at(*np.moveaxis(places, -1, 0)) + 1000) / 20 - 0.5)
        image.SetDirectionMatrix(turn.ravel())
        image.SetOrigin(turn @ [-20, -20, -20])
        for case in self.each(set(cases.OF_VOLUMES) - {cases.region}):
            with self.subTest(case.__name__):
                found, expected = start(case, image).result(), start(case).result()
                # Volumes are compared at their nearest voxels, which lie elsewhere on this grid.
                gives_volume = case in (
                    cases.chainmail,
                    cases.elastic,
                    cases.clean_scan,
                    cases.nifti,
                    cases.add_overlay,
                )
                error = np.abs(found - expected).mean() / expected.std()
                # A mesh's bounds are those of single points, which lie on the grid's edges.
                most = 0.09 if gives_volume else 0.02 if case is cases.scan_surface else 0.005
                self.assertLess(error, most)

    def test_nan_and_infinity_spoil_only_their_place(self):
        for case in self.each(cases.OF_VOLUMES + cases.OF_SURFACES):
            expected = start(case).result()
            for odd in (np.nan, -np.inf):
                with self.subTest(case.__name__, value=odd):
                    data = input_for(case)
                    vtk_to_numpy(values_of(data))[1] = odd
                    found = start(case, data).result()
                    spoilt = np.flatnonzero(np.abs(found - expected) > 2)
                    self.assertTrue(np.isfinite(found).all())
                    # The lost point is a pole of the ball, so its ring's normals change with it.
                    allowed = with_neighbours(data, 1) if case is cases.multi_light else set()
                    self.assertLessEqual(set(spoilt // 3), allowed)

    def test_empty_flat_and_single_inputs(self):
        cuts = (np.s_[18:19], np.s_[:, 20:21], np.s_[18:19, 20:21], np.s_[18:19, 20:21, 16:17])
        images = [vtkImageData(), volume(lambda v: v * np.nan), volume(lambda v: v * 0)]
        images += [volume(lambda v, cut=cut: v[cut].copy()) for cut in cuts]
        flat, point = surface(), surface()
        vtk_to_numpy(values_of(flat))[:, 2] = vtk_to_numpy(values_of(point))[:] = 0
        for case in self.each(cases.OF_VOLUMES + cases.OF_SURFACES):
            for number, data in enumerate(
                images if case in cases.OF_VOLUMES else [vtkPolyData(), flat, point]
            ):
                has_input = data.GetNumberOfPoints() and not np.isnan(values_of(data)).all()
                with self.subTest(case.__name__, input=number):
                    self.assert_done_or_refused(partial(start, case, data), has_input)

    def test_the_wrong_kind_of_input(self):
        table = vtkTable()
        table.AddColumn(values_of(volume()))
        for case in self.each(cases.OF_VOLUMES + cases.OF_SURFACES):
            for data in (table, surface()) if case in cases.OF_VOLUMES else (table,):
                if case in (cases.shear_warp, cases.ray_traced):
                    continue  # ParaView does not offer them
                with (
                    self.subTest(case.__name__, input=data.GetClassName()),
                    site_jobs.quietly() as said,
                ):
                    job = start(case, data)
                    with contextlib.suppress(AttributeError):  # there may be no output at all
                        self.assertEqual(job.result().size, 0)
                    self.assertIn("ERROR", said.GetOutput())

    def test_absurd_property_values(self):
        for case in self.each():
            job = start(case)
            expected = job.result()
            for name in job.proxy.ListProperties():
                own = job.proxy.GetProperty(name).SMProperty
                if job.view and not name.startswith(DISPLAYED):
                    continue
                for value in ABSURD.get(own.GetClassName(), []):
                    for element in (
                        {0, own.GetNumberOfElements() - 1} if own.GetNumberOfElements() else ()
                    ):
                        with self.subTest(case.__name__, name=name, element=element, value=value):
                            sound = own.GetElement(element)
                            try:
                                self.assert_done_or_refused(partial(edit, job, own, element, value))
                            finally:
                                edit(job, own, element, sound)
                            if case is cases.lamp:  # or its filter would not repeat the same error
                                job.result()
            with self.subTest(case.__name__):
                self.assert_same(job.result(), expected, 0)

    def test_an_abort_leaves_nothing_and_spoils_nothing(self):
        for case in self.each(
            set(cases.ALL)
            - {
                cases.shear_warp,
                cases.ray_traced,
                cases.clean_scan,  # it passes on what is not a CT
                cases.lamp,
                cases.nifti,
                cases.nff_reader,
            }
        ):
            with self.subTest(case.__name__):
                expected, job = start(case).result(), start(case)
                algorithm = job.proxy.GetClientSideObject()
                tag = algorithm.AddObserver("ProgressEvent", lambda own, _: own.SetAbortExecute(1))
                self.assertEqual(job.result().size, 0)
                algorithm.RemoveObserver(tag)
                algorithm.SetAbortExecute(0)
                rerun(job)
                self.assert_same(job.result(), expected, 0)

    def test_a_thousand_updates_leak_nothing(self):
        for case in self.each():
            with self.subTest(case.__name__):
                job, used = start(case), []
                job.result()
                for count in (50, 250, 250, 250, 250):
                    for _ in range(count):
                        rerun(job)
                    used.append(bytes_in_use())
                # Working memory grows now and then, and a leak always, by 32 bytes or more.
                self.assertLess(np.diff(used).min(), 250 * 24)

    def test_threads_and_instruction_sets(self):
        def results(threads, level):
            with tempfile.TemporaryDirectory() as folder:
                sites.launch(
                    0,
                    __file__,
                    "results",
                    f"{folder}/r.npz",
                    OMP_NUM_THREADS=threads,
                    TROCAR_SIMD=level,
                )
                return dict(np.load(f"{folder}/r.npz"))

        alone = results("1", "avx512")
        for threads, level, error in (
            ("2", "avx512", 0),
            ("7", "avx512", 0),
            ("3", "avx2", 3),
            ("2", "sse2", 3),
        ):
            for name, found in results(threads, level).items():
                with self.subTest(name, threads=threads, level=level):
                    self.assert_same(found, alone[name], error)

    def test_too_much_is_refused_within_a_second_under_a_memory_cap(self):
        sites.launch(0, __file__, "capped")

    def test_every_property_has_help(self):
        for path in support.ROOT.glob("plugins/**/*.xml"):
            for element in ElementTree.fromstring(f"<all>{path.read_text()}</all>").iter():
                if element.tag.endswith(("VectorProperty", "InputProperty", "ProxyProperty")):
                    self.assertTrue(element.findtext("Documentation"), (path.name, element.attrib))


def refuse_under_a_cap():
    long = scans.make_image(np.zeros((2, 2, 16385), np.uint8))
    large = scans.make_image(np.full((400, 400, 400), 50, np.uint8))
    large.SetOrigin(-20, -20, -20)
    requests = [
        (cases.shear_warp_image, None, {"ImageSize": [16385, 9]}, "16384"),
        (cases.shear_warp_image, None, {"ImageSize": [16384, 16384]}, "memory"),
        (cases.shear_warp_image, long, {}, "16384"),
        (cases.shear_warp_image, large, {}, "memory"),
        (cases.ray_trace, None, {"ImageSize": [9, 10**9]}, "16384"),
        (cases.ray_trace, None, {"ImageSize": [16384, 16384]}, "memory"),
        (cases.ray_trace, None, {"MaxDepth": 17}, "16"),
        (cases.chainmail, long, {}, "16384"),
        (cases.chainmail, large, {}, "memory"),
        (cases.chainmail, None, {"Pulls": [-4, 0, -2, 9e3, 9e3, 9e3, 1]}, "limit"),
        (cases.chainmail, None, {"Pulls": [-4, 0, -2, 900, 900, 900, 1]}, "memory"),
        (cases.chainmail, None, {"Pulls": [-4, 0, -2, 1, 1, 1, 1] * 65}, "64"),
        (cases.marching_squares, None, {"Values": list(range(4097))}, "4096"),
        (cases.nifti, long, {}, "16384"),
        (cases.metaballs, None, {"Dimensions": [10**6, 10**6]}, "16384"),
    ]
    for case in cases.ALL:
        start(case).result()
    pages = int(Path("/proc/self/statm").read_text().split()[0])
    resource.setrlimit(resource.RLIMIT_AS, (pages * resource.getpagesize() + 200 * 2**20, -1))
    for case, data, properties, words in requests:
        with site_jobs.quietly() as said:
            job, begun = start(case, data), time.thread_time()
            support.assign(job.proxy, **properties)
            assert job.result().size == 0 and words in said.GetOutput(), (
                case,
                words,
                said.GetOutput(),
            )
        assert time.thread_time() - begun < 1, (case, words)


if __name__ == "__main__":
    if sys.argv[1:2] == ["results"]:
        np.savez(sys.argv[2], **{each.__name__: start(each).result() for each in cases.ALL})
    elif sys.argv[1:] == ["capped"]:
        refuse_under_a_cap()
    else:
        support.main()
