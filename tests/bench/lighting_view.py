"""Times a moved lamp through ParaView.

usage: lighting_view.py LLVMPIPE_MS, the time that `bench_lighting mesa-ms` prints.
"""

import statistics
import sys
import time

import numpy as np
from paraview import simple
from vtkmodules.vtkCommonCore import vtkSMPTools

import scans
import support


def move(lamp, update, rounds):
    """Returns the time of the first update and the median of the later ones, in ms."""
    times = []
    for _ in range(rounds):
        start = time.perf_counter()
        lamp.Position = list(np.array(list(lamp.Position)) * 1.001)
        update()
        times.append(1000 * (time.perf_counter() - start))
    return times[0], statistics.median(times[1:])


def time_surface(name, surface, llvmpipe_ms=None):
    bounds = np.reshape(support.latest(surface).GetBounds(), (3, 2))
    centre, radius = bounds.mean(axis=1), np.ptp(bounds, axis=1).max() / 2
    lamps = [
        simple.Lamp(Position=list(centre + radius * offset), FocalPoint=list(centre))
        for offset in np.random.default_rng(1).uniform(-4, 4, (8, 3))
    ]
    for lamp in lamps:
        support.assign(lamp, ConeAngle=60, Exponent=2.5, Ambient=[0.02] * 3)
        lamp.Attenuation = [1, 0.1 / radius, 0.01 / radius**2]
    lit = simple.MultiLight(Input=surface, Lights=lamps, Shininess=20.5)
    first, later = move(lamps[0], lit.UpdatePipeline, 41)
    count = support.latest(lit).GetNumberOfPoints()
    core = 1000 * support.field(support.latest(lit), "Seconds")[0]
    view = support.new_view(512, 512)
    simple.Show(lit, view)
    simple.ResetCamera(view)
    frame = move(lamps[0], lambda: simple.Render(view), 4)[1]
    ratio = f"{llvmpipe_ms / later:4.1f}x llvmpipe  " if llvmpipe_ms else ""
    print(
        f"pvpython {name:14} {count:8} vertices  first {first:4.0f} ms  later {later:4.1f} ms "
        f"(core {core:.1f})  {ratio}view {frame:.0f} ms",
        flush=True,
    )
    simple.Delete(view)


def main():
    vtkSMPTools.SetBackend("TBB")
    print(simple.GetParaViewSourceVersion())
    llvmpipe_ms, head = float(sys.argv[1]), scans.as_source(scans.read_head_ct())
    time_surface("sphere", simple.Sphere(ThetaResolution=1024, PhiResolution=1024), llvmpipe_ms)
    skull = simple.Contour(Input=head, ContourBy="Values", Isosurfaces=[300], ComputeNormals=0)
    time_surface("skull, bare", skull)


if __name__ == "__main__":
    main()
