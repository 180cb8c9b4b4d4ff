"""Prints one table of every feature beside its peer, on a scan that nothing was tuned on.

usage: wide.py FOLDER_OF_PROGRAMS [FEATURE ...]; docs/performance.md gives the method.

Each row has a function that returns five things. Four are pairs of a first and a later time, in ms:
the core in C, the whole update in ParaView, the core's part of that update, and the peer. The fifth
is the job's bytes and operations for roofline.py, or None.
"""

import functools
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import contourpy
import numpy as np
from paraview import simple
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkSMPTools
from vtkmodules.vtkFiltersCore import vtkFlyingEdges2D
from vtkmodules.vtkImagingCore import vtkImageResize
from vtkmodules.vtkIOImage import vtkDICOMImageReader, vtkNIFTIImageReader

import meshes
import roofline
import scan_files
import scans
import support

SCAN = Path("/usr/share/mricron/templates/inia19-t1-brain.nii.gz")
# Each pair scales the scan's resolution: once for the volume, and once to contour the surface.
SIZES = {"small": (0.4, 0.3), "usual": (1.2, 1.2), "tenfold": (2.585, 3.8)}
TITLES = ["feature", "peer", "input", "C, first", "later", "ParaView, first", "later"]
TITLES += ["around the core", "from the limit"]
UNKNOWN = (np.nan, np.nan)


def resized(image, factor):
    """Resamples `image` to `factor` times its resolution, as int16 and centred on the origin."""
    resize = vtkImageResize()
    resize.SetInputData(image)
    resize.SetOutputDimensions(*(round(side * factor) for side in image.GetDimensions()))
    resize.Update()
    voxels = support.voxels(resize.GetOutput(), resize.GetOutput().GetPointData().GetArrayName(0))
    made = scans.make_image(voxels.clip(0, 255).astype(np.int16), (1 / factor,) * 3)
    made.SetOrigin((1 - np.array(made.GetDimensions())) / factor / 2)
    return made


class Case:
    """The volume and the surface of one size, both in ParaView and as files for bench_wide."""

    def __init__(self, scan, factors, folder):
        self.folder, self.image = folder, resized(scan, factors[0])
        self.volume, self.voxels = scans.as_source(self.image), support.voxels(self.image)
        with open(folder / "volume", "wb") as file:
            np.array([*self.image.GetDimensions(), 1 / factors[0]], float).tofile(file)
            self.voxels.tofile(file)
        coarse = resized(scan, factors[1])
        coarse.SetOrigin(np.add(coarse.GetOrigin(), [122, 122, 80]))
        skin = simple.Contour(Input=scans.as_source(coarse), Isosurfaces=[30.5], ComputeScalars=0)
        meshes.export(support.latest(skin), folder / "surface")
        self.surface = scans.as_source(support.latest(skin))

    def run_program(self, feature, file, *arguments, **environment):
        command = [f"{sys.argv[1]}/bench_wide", feature, self.folder / file, *arguments]
        return subprocess.check_output(command, env=os.environ | environment).split()

    def in_c(self, *arguments, **environment):
        """Returns Trocar's two times, the peer's two, and any further numbers."""
        numbers = [*map(float, self.run_program(*arguments, **environment))]
        return numbers[:2], numbers[2:4], numbers[4:]

    @functools.cached_property
    def embree_settings(self):
        return self.run_program("tune-embree", "surface")


def time_calls(call, later_calls=8):
    """Returns the time of the first call and the median of the later ones, in ms."""
    times = []
    for number in range(1 + later_calls):
        start = time.perf_counter()
        call(number)
        times.append(1000 * (time.perf_counter() - start))
    time.sleep(0.05)  # so that no threads still spin during the next measurement
    return times[0], np.median(times[1:])


def time_filter(proxy, change):
    """Returns the times of a filter's updates, and the parts of them that its core reports."""
    in_core = []

    def call(number):
        change(number)
        proxy.UpdatePipeline()
        in_core.append(
            1000 * support.field(proxy.GetClientSideObject().GetOutputDataObject(0), "Seconds")[0]
        )

    return time_calls(call), (in_core[0], np.median(in_core[1:]))


def setter(proxy, name, value):
    return lambda number: setattr(proxy, name, value(number))


def shear_warp_image(case, quality):
    core, peer, _ = case.in_c(quality.lower(), "volume")
    functions = {"OpacityPoints": support.OPACITY["tissue"], "ColorPoints": support.COLOR}
    picture = simple.ShearWarpImage(Input=case.volume, Quality=quality, Backend="CPU")
    for name, rows in functions.items():
        setattr(picture, name, support.flat(support.stretched(rows, (0, 255))))
    support.aim(picture, case.volume, 0)
    support.assign(
        picture, CameraParallelProjection=quality == "Interactive", CameraParallelScale=123
    )
    place = lambda n: [637 * np.sin(a := np.radians(80 + 40 * n)), -637 * np.cos(a), 127]  # noqa: E731
    work = roofline.of_volume(case.voxels, case.image.GetSpacing()[0], quality)
    return core, *time_filter(picture, setter(picture, "CameraPosition", place)), peer, work


def on_one_thread(case):
    core, peer, _ = case.in_c("interactive", "volume", OMP_NUM_THREADS="1")
    return core, UNKNOWN, UNKNOWN, peer, None


def view(case):
    def orbit(kind, later_calls):
        scene = support.new_view(512, 512)
        display = support.show(case.volume, scene, stretch=(0, 255))
        support.assign(display, Shade=1, Representation=kind, VolumeRenderingMode="Ray Cast Only")

        def frame(number):
            support.aim(scene, case.volume, 80 + 40 * number)
            scene.StillRender()
            scene.GetRenderWindow().WaitForCompletion()

        times = time_calls(frame, later_calls)
        simple.Delete(scene)
        return times

    work = roofline.of_volume(case.voxels, case.image.GetSpacing()[0], "Still")
    return UNKNOWN, orbit("Shear-Warp", 8), UNKNOWN, orbit("Volume", 4), work


def drag(case):
    """A drag reuses its timestamps, but also relaxes and resamples; the sweep does neither."""
    core, peer, rows = case.in_c("chainmail", "volume")
    pulled = simple.ChainMail(Input=case.volume, Tissues=rows[:8], Pulls=rows[8:])
    times = time_filter(pulled, setter(pulled, "Progress", lambda n: 1 - n / 1000))
    lattice = pulled.GetClientSideObject().GetOutputDataObject(1).GetPointData()
    moves = vtk_to_numpy(lattice.GetArray("Displacement"))
    return core, *times, peer, roofline.of_pull(case.voxels, moves, pulled.Relaxation)


def new_grab(case):
    """In C this is a solve against a solve. ParaView's filter resamples the volume as well."""
    core, peer, rows = case.in_c("grab", "volume")
    pulled = simple.ChainMail(Input=case.volume, Tissues=rows[:8], Relaxation=0)
    x, y, *rest = rows[8:]
    times = time_filter(pulled, setter(pulled, "Pulls", lambda n: [x, y + n / 1e6, *rest]))
    return core, *times, peer, None


def lighting(case):
    core, peer, _ = case.in_c("lighting", "surface")
    places = [[122 + 300 * np.cos(i), 122 + 300 * np.sin(i), 60 * i - 100] for i in range(8)]
    spot = {"FocalPoint": [122, 122, 80], "ConeAngle": 60, "Exponent": 2.5, "Intensity": 0.2}
    lamps = [simple.Lamp(Position=place, Attenuation=[1, 1e-3, 1e-6], **spot) for place in places]
    lit = simple.MultiLight(
        Input=case.surface, Lights=lamps, EyePosition=[122, -600, 80], TwoSided=0
    )
    work = roofline.of_lighting(support.latest(case.surface).GetNumberOfPoints(), len(lamps))
    return core, *time_filter(lit, setter(lit, "Shininess", lambda n: 20.5 + n / 100)), peer, work


def ray_trace(case):
    core, peer, _ = case.in_c("raytrace", "surface", *case.embree_settings)
    lamps = [simple.Lamp(Position=at, ConeAngle=180) for at in ([0, -400, 500], [600, -200, 100])]
    picture = simple.RayTrace(
        Input=case.surface, Lights=lamps, Sampling="SPD", Backend="CPU", Specular=0
    )
    support.assign(
        picture, CameraFocalPoint=[122, 122, 80], CameraViewUp=[0, 0, 1], CameraViewAngle=36
    )
    times = time_filter(
        picture, setter(picture, "CameraPosition", lambda n: [290, -230, 140 + n / 100])
    )
    rays = sum(support.field(support.latest(picture), n)[0] for n in ("EyeHitRays", "ShadowRays"))
    return (
        core,
        *times,
        peer,
        roofline.of_rays(rays, support.latest(case.surface).GetNumberOfCells()),
    )


def contours(case, peer, **properties):
    stacked = case.voxels.reshape(-1, case.voxels.shape[2])
    image = scans.make_image(stacked[None])
    edges = vtkFlyingEdges2D()
    edges.SetInputData(image)
    generators = []

    def in_peer(number):
        if peer == "edges":
            edges.SetValue(0, 60.5 + number / 100)
            return edges.Update()
        if not generators:
            kinds = {"line_type": "ChunkCombinedOffset", "fill_type": "ChunkCombinedOffsetOffset"}
            generators.append(contourpy.contour_generator(z=stacked, name="serial", **kinds))
        return generators[0].lines(60.5) if peer == "lines" else generators[0].filled(60.5, 1e30)

    ours = simple.MarchingSquares(Input=scans.as_source(image), Measure=0, **properties)
    whole, in_core = time_filter(ours, setter(ours, "Values", lambda n: [60.5 + n / 100]))
    moved = stacked.nbytes + 1024 * support.latest(ours).GetActualMemorySize()
    return in_core, whole, in_core, time_calls(in_peer, 3), (moved, stacked.size)


def reading(case, name):
    if not (case.folder / "large.npy").exists():
        np.save(case.folder / "large.npy", case.voxels)
        scan_files.write(case.folder)
    path = str(case.folder / name)

    ours = simple.ScanReader(FileName=path)
    peer = vtkNIFTIImageReader() if "." in name else vtkDICOMImageReader()
    (peer.SetFileName if "." in name else peer.SetDirectoryName)(path)

    def time_reader(reader):
        return time_calls(lambda _: (reader.Modified(), reader.Update()), 5)

    times = time_reader(ours.GetClientSideObject())
    return UNKNOWN, times, UNKNOWN, time_reader(peer), (2 * case.voxels.nbytes, 0)


# These give each row's peer and function. The command line selects rows by these names.
ROWS = {
    "interactive": ("VolPack", lambda case: shear_warp_image(case, "Interactive")),
    "one-thread": ("VolPack", on_one_thread),
    "still": ("OSPRay", lambda case: shear_warp_image(case, "Still")),
    "view": ("Ray Cast Only", view),
    "grab": ("the paper's sweep", new_grab),
    "chainmail": ("the paper's sweep", drag),
    "lighting": ("llvmpipe", lighting),
    "raytrace": ("Embree's best", ray_trace),
    "segments": ("vtkFlyingEdges2D", lambda case: contours(case, "edges", JoinLines=0)),
    "polylines": ("contourpy", lambda case: contours(case, "lines")),
    "mesh": ("contourpy", lambda case: contours(case, "filled", Mode="Filled")),
    "DICOM": ("VTK's reader", lambda case: reading(case, "large")),
    ".nii.gz": ("VTK's reader", lambda case: reading(case, "large.nii.gz")),
}
LABELS = {
    "one-thread": "interactive, on one thread",
    "grab": "chainmail, new grab",
    "chainmail": "chainmail, cached drag",
}


def cell(ms, peer):
    if np.isnan(ms):
        return ""
    decimals = 2 if ms < 1 else 1 if ms < 100 else 0
    return f"{ms:.{decimals}f}" + ("" if np.isnan(peer) else f" ({peer / ms:.1f}\u00d7)")


def run_row(name, case):
    """Runs a row's function, and deletes its filters so that the next round starts cold."""
    before = simple.GetSources()
    *times, work = ROWS[name][1](case)
    for key, proxy in sorted(simple.GetSources().items(), key=lambda item: -int(item[0][1])):
        if key not in before:
            simple.Delete(proxy)
    return times, work


def measure(name, case):
    """Returns the cells of a row that follow its input's name."""
    # First calls vary most, since a virtual machine can take milliseconds to supply a new page.
    rounds, (work, *_) = zip(*(run_row(name, case) for _ in range(3)), strict=True)
    core, whole, in_core, peer = np.median(rounds, axis=0)
    around = "" if np.isnan(in_core[1]) else f"{whole[1] - in_core[1]:.1f}"
    distance = ""
    if work:
        floor, limit = roofline.floor_ms(f"{sys.argv[1]}/bench_machine_peak", *work)
        distance = f"{(whole if np.isnan(core[1]) else core)[1] / floor:.0f}\u00d7 {limit}"
    return [*map(cell, core, peer), *map(cell, whole, peer), around, distance]


def main():
    vtkSMPTools.SetBackend("TBB")
    scan = support.upright(support.latest(scans.open_scan(SCAN)))
    lines = {name: [] for name in sys.argv[2:] or ROWS}
    for size, factors in SIZES.items():
        with tempfile.TemporaryDirectory() as folder:
            case = Case(scan, factors, Path(folder))
            faces = support.latest(case.surface).GetNumberOfCells()
            print(f"{size}: {case.image.GetDimensions()}, {faces} triangles", file=sys.stderr)
            for name, rows in lines.items():
                rows.append([LABELS.get(name, name), ROWS[name][0], size, *measure(name, case)])
    for row in [TITLES, ["---"] * len(TITLES), *(row for rows in lines.values() for row in rows)]:
        print("|", " | ".join(row), "|")


if __name__ == "__main__":
    main()
