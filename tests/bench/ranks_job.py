"""The job that ranks.py runs under pvbatch. It writes its measurements to RESULTS as JSON.

usage: ranks_job.py all | filter | memory SCAN RESULTS
"""

import json
import sys
import time
from pathlib import Path

import numpy as np
from paraview import simple

import support

VIEWS, ROUNDS = 8, 3
# Haze is so faint that no ray ends early, so no rank draws what another hides.
support.OPACITY["haze"] = [(-1024, 0.004), (3071, 0.012)]
CASES = (("bone", 512), ("bone", 1024), ("tissue", 512), ("haze", 512))


def orbit(target, scan, draw):
    """Returns the mean over the cameras of each one's median time, in ms."""
    times = np.zeros((ROUNDS + 1, VIEWS))
    for at in np.ndindex(times.shape):
        support.aim(target, scan, 10 + 360 / VIEWS * at[1])
        start = time.perf_counter()
        draw()
        times[at] = time.perf_counter() - start
    return 1000 * np.median(times[1:], axis=0).mean()


def time_filter(scan, kind, side, compression):
    picture = simple.ShearWarpImage(Input=scan, ImageSize=[side, side], Compression=compression)
    picture.OpacityPoints = support.flat(support.OPACITY[kind])
    picture.ColorPoints = support.flat(support.COLOR)
    traffic = []

    def draw():
        picture.UpdatePipeline()
        output = picture.GetClientSideObject().GetOutputDataObject(0)
        traffic.append([support.field(output, name)[0] for name in ("SentBytes", "RawBytes")])

    milliseconds = orbit(picture, scan, draw)
    simple.Delete(picture)
    return [milliseconds, *np.mean(traffic, axis=0)]


def time_view(scan, kind, side):
    view = support.new_view(side, side)
    view.UseFXAA = 0
    support.show(scan, view, kind).Shade = 1
    milliseconds = orbit(view, scan, lambda: simple.Render(view))
    simple.Delete(view)
    return milliseconds


def frames(path, with_view):
    scan = simple.OpenDataFile(path)
    scan.UpdatePipeline()
    found = {}
    for kind, side in CASES if with_view else CASES[:-1]:
        case = found[f"{kind}, {side}"] = {}
        for compression in ("LZO", "None"):
            case[compression] = time_filter(scan, kind, side, compression)
        if with_view:
            case["view"] = time_view(scan, kind, side)
    return found


def peak_memory(folder):
    """Returns the peak resident memory of each rank so far, in megabytes."""
    probe = simple.ProgrammableFilter(Input=simple.Wavelet())
    probe.Script = (
        "import os, shutil\n"
        f"shutil.copyfile('/proc/self/status', {str(folder)!r} + f'/{{os.getpid()}}.status')"
    )
    probe.UpdatePipeline()
    texts = [path.read_text() for path in sorted(folder.glob("*.status"))]
    return np.array([int(text.split("VmHWM:")[1].split()[0]) / 1024 for text in texts])


def memory(path, folder):
    """Returns the megabytes that each rank needs for the scan, beyond ParaView's own."""
    for old in folder.glob("*.status"):
        old.unlink()
    simple.ShearWarpImage(Input=simple.Wavelet(), ImageSize=[8, 8]).UpdatePipeline()
    before = peak_memory(folder)
    simple.ShearWarpImage(Input=simple.OpenDataFile(path)).UpdatePipeline()
    return list(peak_memory(folder) - before)


if __name__ == "__main__":
    task, path, results = sys.argv[1:]
    found = memory(path, Path(results).parent) if task == "memory" else frames(path, task == "all")
    Path(results).write_text(json.dumps(found))
