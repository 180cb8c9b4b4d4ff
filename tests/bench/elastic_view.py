"""Times the elastic model through ParaView: a slab's fold, the head's flap and a sternotomy.

usage: elastic_view.py [fold | head | chest]
"""

import json
import math
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from paraview import simple

import calculix
import craniotomy
import public_data
import scans
import support
import wound
from operating import hold_block, largest_miss, placement_for, split_sternum, spread_sternum


def seconds(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def time_peer(solver, *efforts, limit=math.inf):
    """Returns the seconds of the least effort that ends within 1 mm, or else infinity."""
    command = [
        "unshare",
        "-rn",
        os.environ["TROCAR_PBATOOLKIT"],
        Path(__file__).parent / "peers/fold.py",
    ]
    for effort in efforts:
        said = subprocess.check_output([*command, solver, *effort.split()], text=True)
        taken, miss = map(float, said.split()[-2:])
        print(f"  {solver} {effort}: {taken:.1f} s, {miss:.2f} mm from CalculiX")
        if taken > limit or miss < 1:
            break
    return taken if miss < 1 else math.inf


def fold():
    block = calculix.BLOCKS["folded"]
    operation, totals = hold_block(block), []
    rows = [placement_for(block, step / 30) for step in range(1, 31)]

    def drag():
        for row in rows:
            operation.Placements = row
            operation.UpdatePipeline()

    for _ in range(7):
        support.assign(operation, Dragging=0, Placements=placement_for(block, 1e-9))
        operation.UpdatePipeline()
        operation.Dragging = 1
        totals.append(seconds(drag))
    expected = json.loads(calculix.RESULTS.read_text())["folded"]["moves"]
    own, miss = statistics.median(totals), largest_miss(operation, block, expected)
    print(f"fold: 30 steps in {1000 * own:.0f} ms, {miss:.2f} mm from CalculiX")
    if "TROCAR_PBATOOLKIT" not in os.environ:
        print(
            "  Set TROCAR_PBATOOLKIT to a Python that has pbatoolkit, to compare with its solvers."
        )
        return
    best = time_peer("VBD", "45", "52", "60", "75")
    best = min(best, time_peer("XPBD", "50 0.003", "200 0.003", limit=best))
    print(f"  {best / own:.0f} times the faster peer")


def time_drag(name, operation, camera, drag_to, steps):
    """`drag_to` takes a fraction of the way. The operation has its cuts, and no handle yet."""
    view = support.new_view(800, 600)
    support.assign(view, **camera)
    wound.style(display := simple.Show(operation, view), "CT Wound")
    display.ShearWarpQuality = "Interactive"

    def frame(fraction):
        drag_to(operation, fraction)
        simple.Render(view)
        view.GetRenderWindow().WaitForCompletion()

    def cut(rows):
        setattr(operation, table, rows)
        simple.Render(view)
        view.GetRenderWindow().WaitForCompletion()

    table = "SoftIncisions" if len(operation.SoftIncisions) else "Incisions"
    rows = list(getattr(operation, table))
    cut(rows[:9])
    cutting = seconds(cut, rows)
    operation.Dragging = 1
    first, *frames = (seconds(frame, step / steps) for step in range(1, steps + 1))
    operation.Dragging = 0
    settling = seconds(frame, 1)
    print(
        f"{name}: {1 / statistics.median(frames):.1f} frames a second; a cut {cutting:.2f} s;"
        f" a new grab {first:.2f} s; settling {settling:.2f} s"
    )
    support.clear_session()


def head():
    def drag_to(operation, fraction):
        craniotomy.fold_flap(operation, fraction * craniotomy.FOLD_DEGREES)

    operation = craniotomy.incise(scans.as_source(scans.read_head_ct()))
    time_drag("head", operation, wound.CAMERA, drag_to, 60)


def chest():
    operation = split_sternum(simple.CleanScan(Input=public_data.open_scan("chest")))
    focus = np.array([-8, 100, -540])
    camera = {
        "CameraPosition": list(focus - [0, 600, 0]),
        "CameraFocalPoint": list(focus),
        "CameraViewUp": [0, 0, 1],
    }
    time_drag("chest", operation, camera, lambda own, part: spread_sternum(own, 25 * part), 15)


if __name__ == "__main__":
    print(simple.GetParaViewSourceVersion())
    for case in sys.argv[1:] or ("fold", "head", "chest"):
        globals()[case]()
