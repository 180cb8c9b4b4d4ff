"""Times ChainMail's new grabs and drags through ParaView.

usage: chainmail_view.py SWEEP_MS, the time that `bench_chainmail sweep-ms` prints.
"""

import statistics
import sys
import time

import numpy as np
from paraview import simple
from vtkmodules.vtkCommonCore import vtkSMPTools

import scans
import support
import wound

LINK = 2 * 0.9570312  # mm between the head CT's nodes along x and y


def time_pulls(filter_, update, new_grab=False):
    """Returns the median time of an update in ms, while the pulls shorten as in a drag.

    A drag reuses its timestamps. With `new_grab` the grab points move by a nanometre, so that each
    update has to compute them again.
    """
    pulls, times = np.reshape(list(filter_.Pulls), (-1, 7)), []
    for _ in range(24):
        pulls[:, 3:6] *= 0.998
        pulls[:, 1] += 1e-6 if new_grab else 0
        start = time.perf_counter()
        filter_.Pulls = pulls.ravel().tolist()
        update()
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times[3:])


def papers_case(head):
    """Makes the pull that bench_chainmail gives to the paper's sweep."""
    row = support.voxels(support.latest(head))[50, 255 - 128]
    x = next(x for x in range(50, 256, 2) if row[x] >= -500)
    return simple.ChainMail(
        Input=head,
        Tissues=[-500, *[0.5 / LINK] * 3, 250, *[0.02 / LINK] * 3],
        Pulls=[x * LINK / 2, 127 * LINK / 2, 75, -10, 0, 0, 0],
    )


def frame_rates(filter_):
    """Describes the frames a second of a drag that Shear-Warp draws."""
    view = support.new_view(512, 512)
    support.assign(view, **wound.CAMERA)
    display = simple.Show(filter_, view)
    wound.style(display, "CT Wound")

    def render():
        simple.Render(view)
        view.GetRenderWindow().WaitForCompletion()

    rates = []
    for quality in ("Interactive", "Still"):
        display.ShearWarpQuality = quality
        rates.append(f"{1000 / time_pulls(filter_, render):.0f} {quality}")
    simple.Delete(view)
    return ", ".join(rates)


def report(name, filter_, sweep_ms=None):
    def print_update(label, new_grab):
        whole = time_pulls(filter_, filter_.UpdatePipeline, new_grab)
        core = 1000 * support.field(support.latest(filter_), "Seconds")[0]
        ratio = f"  {sweep_ms / whole:4.1f}x the sweep" if sweep_ms else ""
        print(f"pvpython {name:12} {label:26} {whole:5.1f} ms (core {core:4.1f}){ratio}")

    relaxation, filter_.Relaxation = filter_.Relaxation, 0
    print_update("new grab, no relaxation", new_grab=True)
    filter_.Relaxation = relaxation
    print_update("new grab", new_grab=True)
    print_update("cached drag", new_grab=False)
    print(f"pvpython {name:12} frames a second: {frame_rates(filter_)}", flush=True)


def main():
    vtkSMPTools.SetBackend("TBB")
    print(simple.GetParaViewSourceVersion())
    head, sweep_ms = scans.as_source(scans.read_head_ct()), float(sys.argv[1])
    print(f"Our version of the paper's sweep takes {sweep_ms:.0f} ms to solve the paper's case.")
    print("Each update below also resamples the volume, which the sweep does not.")
    report("paper's case", papers_case(head), sweep_ms)
    report("scalp flap", wound.open_flap(head))


if __name__ == "__main__":
    main()
