"""Times Shear-Warp through ParaView, beside ParaView's own volume mappers."""

import statistics
import time

import numpy as np
from paraview import simple
from vtkmodules.vtkCommonCore import vtkSMPTools

import scans
import support

FRAMES = 8


def orbit(view, source, render, rounds):
    """Returns the median of the orbits' mean frame times, in ms. Frame -1 only warms up."""
    times = []
    for _ in range(rounds):
        for frame in range(-1, FRAMES):
            support.aim(view, source, 80 + 40 * frame)
            start = time.perf_counter()
            render()
            times.append(time.perf_counter() - start)
    return 1000 * statistics.median(np.reshape(times, (rounds, -1))[:, 1:].mean(axis=1))


def time_view(name, source, kind, value_range):
    view = support.new_view(512, 512)
    display = support.show(source, view, kind, stretch=value_range)
    display.Shade = 1

    def render():
        simple.Render(view)
        view.GetRenderWindow().WaitForCompletion()

    stock = {}
    display.Representation = "Volume"
    for mode in ("GPU Based", "Ray Cast Only"):
        display.VolumeRenderingMode = mode
        stock[mode] = orbit(view, source, render, 1)
    display.Representation = "Shear-Warp"
    still = orbit(view, source, render, 5)
    display.ShearWarpQuality = "Interactive"
    moving = orbit(view, source, render, 5)
    simple.Hide(source, view)
    empty = orbit(view, source, render, 5)
    print(
        f"Render()     512  {name:8} {kind:6} {still:7.2f} ms   GPU {stock['GPU Based']:.0f} ms, "
        f"ray cast {stock['Ray Cast Only']:.0f} ms  {min(stock.values()) / still:6.2f}x   "
        f"(interactive {moving:.1f} ms, empty view {empty:.1f} ms)",
        flush=True,
    )
    simple.Delete(view)


def time_filter(name, source):
    picture = simple.ShearWarpImage(Input=source, CameraViewUp=[0, 0, 1])
    in_core = []

    def render():
        picture.UpdatePipeline()
        output = picture.GetClientSideObject().GetOutputDataObject(0)
        in_core.append(1000 * output.GetFieldData().GetArray("Seconds").GetValue(0))

    whole = orbit(picture, source, render, 1)
    print(
        f"filter       512  {name:8} preset {whole:7.2f} ms   "
        f"(core {statistics.mean(in_core[1:]):.2f} ms, first update {in_core[0]:.0f} ms)"
    )


def main():
    vtkSMPTools.SetBackend("TBB")
    print(simple.GetParaViewSourceVersion())
    images = {"head CT": scans.read_head_ct()}
    if (path := support.DATA / "volumes/engine.nii.gz").exists():
        images["engine"] = support.upright(support.latest(scans.open_scan(path)))
    for name, image in images.items():
        source = scans.as_source(image)
        for kind in support.OPACITY:
            time_view(name, source, kind, None if name == "head CT" else image.GetScalarRange())
        time_filter(name, source)


if __name__ == "__main__":
    main()
