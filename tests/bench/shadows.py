"""Times shadows and ambient occlusion on the head CT, in an orbit in which the light moves too.

usage: shadows.py BENCH_SHEARWARP
"""

import functools
import itertools
import subprocess
import sys

import numpy as np
from paraview import simple

import scans
import support
import wound
from shearwarp_view import orbit


def without_and_with(target, prefix, time_orbit):
    """Returns the median ms of a frame in each case. The two take turns."""
    times = []
    for _, on in itertools.product(range(3), (0, 1)):
        support.assign(target, **{prefix + name: on * n for name, n in wound.DEPTH_CUES.items()})
        times.append(time_orbit())
    return np.median(np.reshape(times, (-1, 2)), axis=0)


def report(case, times, peer="", peer_ms=0):
    plain, shadowed = times
    line = f"{case:34}{plain:6.1f} ms, {shadowed:6.1f} with shadows ({shadowed / plain:.2f}x)"
    print(
        line + (f"; {peer} {peer_ms:.0f} ms, {peer_ms / shadowed:.1f}x" if peer_ms else ""),
        flush=True,
    )


def time_filter(head, kind, path_tracer_ms):
    maps = {"OpacityPoints": support.OPACITY[kind], "ColorPoints": support.COLOR}
    picture = simple.ShearWarpImage(Input=head, **{n: support.flat(m) for n, m in maps.items()})
    time_orbit = functools.partial(orbit, picture, head, picture.UpdatePipeline, 1)
    for quality, peer_ms in (("Still", path_tracer_ms), ("Interactive", 0)):
        picture.Quality = quality
        times = without_and_with(picture, "", time_orbit)
        report(f"filter, {kind}, {quality}", times, "OSPRay's path tracer", peer_ms)


def time_view(head, kind):
    view = support.new_view(512, 512)
    display = support.show(head, view, kind)

    def render():
        simple.Render(view)
        view.GetRenderWindow().WaitForCompletion()

    time_orbit = functools.partial(orbit, view, head, render, 1)
    support.assign(display, Representation="Volume", Shade=1, VolumetricScatteringBlending=1)
    display.GlobalIlluminationReach = 0.2
    stock_ms = time_orbit()
    display.Representation = "Shear-Warp"
    for quality, peer_ms in (("Still", stock_ms), ("Interactive", 0)):
        display.ShearWarpQuality = quality
        times = without_and_with(display, "ShearWarp", time_orbit)
        report(f"Render(), {kind}, {quality}", times, "the stock Volume", peer_ms)
    simple.Delete(view)


if __name__ == "__main__":
    print(simple.GetParaViewSourceVersion())
    source = scans.as_source(scans.read_head_ct())
    said = subprocess.check_output([sys.argv[1], "path-ms"]).split()
    for map_kind, ms in itertools.zip_longest(support.OPACITY, map(float, said), fillvalue=0):
        time_filter(source, map_kind, ms)
    for map_kind in support.OPACITY:
        time_view(source, map_kind)
