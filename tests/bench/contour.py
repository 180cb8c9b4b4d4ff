"""Times MarchingSquares beside VTK and contourpy; docs/performance.md gives the method.

usage: contour.py [one-thread]. contourpy has one thread, so with OMP_NUM_THREADS=1 and that
argument, the three main cases are compared with every side on one thread.
"""

import sys

import contourpy
import numpy as np
from paraview import simple
from vtkmodules.vtkCommonCore import vtkSMPTools
from vtkmodules.vtkFiltersCore import vtkFlyingEdges2D
from vtkmodules.vtkFiltersGeneral import vtkTableBasedClipDataSet

import scans
import support


def time_algorithm(algorithm):
    return support.best_ms(lambda: (algorithm.Modified(), algorithm.Update()))


def time_filter(source, **properties):
    """Returns two times in ms, and the number of cells in the output.

    The first time is that of VTK's Update(), as for the peers. The second is what a script sees
    when it changes a property and calls UpdatePipeline().
    """
    contours = simple.MarchingSquares(Input=source, **properties)
    cells = support.latest(contours).GetNumberOfCells()
    direct = time_algorithm(contours.GetClientSideObject())

    def change():
        contours.BackgroundLabel = -contours.BackgroundLabel if contours.BackgroundLabel else 1e9
        contours.UpdatePipeline()

    scripted = support.best_ms(change) if properties.get("Mode") != "Labels" else direct
    simple.Delete(contours)
    return direct, scripted, cells


def time_peers(image, values, level):
    edges, clip = vtkFlyingEdges2D(), vtkTableBasedClipDataSet()
    edges.SetValue(0, level)
    clip.SetValue(level)
    for algorithm in (edges, clip):
        algorithm.SetInputData(image)
    generator = contourpy.contour_generator(
        z=values.astype(float),
        name="serial",
        line_type="ChunkCombinedOffset",
        fill_type="ChunkCombinedOffsetOffset",
    )
    return [
        time_algorithm(edges),
        support.best_ms(lambda: generator.lines(level)),
        support.best_ms(lambda: generator.filled(level, 1e30)),
        time_algorithm(clip),
    ]


def compare(name, values, level):
    """Prints a row for one image, and returns each peer's time over Trocar's."""
    image = scans.make_image(np.ascontiguousarray(values)[None])
    source, peers = scans.as_source(image), time_peers(image, values, level)
    settings = [{"JoinLines": 0}, {}, {"Mode": "Filled"}]
    ours = np.array([time_filter(source, Values=[level], Measure=0, **s) for s in settings])
    measured = [time_filter(source, Values=[level], **s)[0] for s in settings]
    unmerged = time_filter(source, Values=[level], Mode="Filled", MergeCells=0, Measure=0)[2]
    # Both of the last two peers fill, and so are compared with the mesh.
    ratios = peers / ours[[0, 1, 2, 2], 0]
    with np.printoptions(formatter={"float": "{:6.2f}".format}):
        print(
            f"{name:13}{ours[:, 0]} ms {ratios}x  scripted {ours[:, 1]}  "
            f"measured {np.array(measured)}  merged {ours[2, 2] / unmerged:.3f}",
            flush=True,
        )
    return ratios


def time_volume(head):
    source = scans.as_source(head)
    labels = np.digitize(support.voxels(head), np.arange(-800, 1600, 200)).astype(np.uint8)
    cases = {f"across {axis}": (source, {"SliceAxis": axis, "Values": [300]}) for axis in "KJI"}
    cases["20 values"] = source, {"Values": list(np.arange(-900.0, 1100, 100))}
    cases["3 bands"] = source, {"Mode": "Bands", "Values": [-300, 0, 300, 3000]}
    cases["12 labels"] = scans.as_source(scans.make_image(labels)), {"Mode": "Labels"}
    for name, (data, properties) in cases.items():
        bare, measured = (time_filter(data, Measure=on, **properties) for on in (0, 1))
        print(f"head CT, {name:10} {bare[0]:6.1f} ms, measured {measured[0]:6.1f}", flush=True)


def main():
    one_thread = sys.argv[1:] == ["one-thread"]
    vtkSMPTools.SetBackend("Sequential" if one_thread else "TBB")
    threads = "every side on one thread" if one_thread else "contourpy alone on one thread"
    print(f"{simple.GetParaViewSourceVersion()}, {threads}")
    print("Times: segments, polylines and mesh.")
    print("Ratios: vtkFlyingEdges2D, contourpy's lines and fill, and vtkTableBasedClipDataSet.")
    head, random = scans.read_head_ct(), np.random.default_rng(1)
    ct, (y, x) = support.voxels(head), np.mgrid[0:2048, 0:2048]
    balls = random.random((40, 3)) * (2048, 2048, 70)
    field = sum(r * r / ((x - a) ** 2 + (y - b) ** 2 + 1) for a, b, r in balls)
    ratios = [
        compare("CT stacked", ct.reshape(-1, 256), 300.5),
        compare("metaballs", field.astype("f4"), 1),
        compare("noise", random.random((1000, 1000), "f4"), 0.5),
    ]
    print("Geometric means:", np.exp(np.log(ratios).mean(axis=0)).round(1))
    if one_thread:
        return
    compare("one CT slice", ct[40], 300)
    compare("CT at 0 HU", ct.reshape(-1, 256), 0)
    time_volume(head)


if __name__ == "__main__":
    main()
