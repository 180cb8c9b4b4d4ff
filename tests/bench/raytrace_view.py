"""Times the ray tracer through ParaView.

usage: raytrace_view.py [MESH]. With MESH, it only writes the head CT's surface for bench_raytrace.
"""

import resource
import sys
import tempfile
import time

import numpy as np
from paraview import simple

import meshes
import scans
import support


def head_surface():
    head = scans.as_source(scans.read_head_ct())
    return simple.Contour(Input=head, ContourBy="Values", Isosurfaces=[-400, 300], ComputeScalars=0)


def milliseconds(work):
    start = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - start)


def time_filter(name, source):
    reading = milliseconds(source.UpdatePipeline)
    picture = simple.RayTrace(Input=source, Sampling="SPD", Backend="CPU")
    first = milliseconds(picture.UpdatePipeline)
    later = {}
    for sampling in ["SPD", "Adaptive"] * 5:
        picture.Sampling = "Center"  # so that the next line is always a change
        picture.Sampling = sampling
        later.setdefault(sampling, []).append(milliseconds(picture.UpdatePipeline))
    spd, adaptive = (np.median(times) for times in later.values())
    print(f"{name:12} input {reading:6.1f} ms  first {first:6.1f} ms", end="")
    print(f"  later {spd:5.1f} ms  Adaptive {adaptive:5.1f} ms", flush=True)
    simple.Delete(picture)


def time_view(surface):
    view = support.new_view(512, 512)
    display = simple.Show(surface, view)
    for kind in ("Ray Traced", "Surface"):
        display.SetRepresentationType(kind)
        simple.Render(view)
        print(f"{kind:12}", end="")
        for name, render in (("still", "StillRender"), ("moving", "InteractiveRender")):
            times = []
            for degrees in range(0, 360, 40):
                support.aim(view, surface, degrees)
                times.append(milliseconds(getattr(view, render)))
            print(f" {name} {np.median(times):6.1f} ms", end="")
        print(flush=True)


def time_shadows(surface):
    lamp = simple.Lamp(Positional=1, ConeAngle=180)
    lit = simple.MultiLight(Input=surface, Lights=lamp, Shadows=1)
    times = []
    for step in range(8):
        lamp.Position = [40 * step, -300, 400]
        times.append(milliseconds(lit.UpdatePipeline))
    print(f"MultiLight with shadows: first {times[0]:.0f} ms, later {np.median(times):.1f} ms")


def time_million_spheres():
    with tempfile.NamedTemporaryFile("w", suffix=".nff") as file:
        np.savetxt(file, np.random.default_rng(1).random((10**6, 3)), "s %g %g %g 0.002")
        file.flush()
        before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        time_filter("1e6 spheres", simple.NFFReader(FileName=file.name))
        megabytes = (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) / 1000
        print(f"They take {megabytes:.0f} MB.")


def main():
    for path in sorted(support.DATA.glob("nff/*.nff")):
        time_filter(path.stem, simple.NFFReader(FileName=str(path)))
    time_million_spheres()
    surface = head_surface()
    time_filter("head", surface)
    time_view(surface)
    time_shadows(surface)


if __name__ == "__main__":
    meshes.export(support.latest(head_surface()), sys.argv[1]) if sys.argv[1:] else main()
