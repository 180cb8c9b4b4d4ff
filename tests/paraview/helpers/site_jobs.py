"""Work for every plugin, whose results must not depend on where it runs or on how many ranks.

As a script: site_jobs.py INPUTS RESULTS [JOB ...] runs in this process's ParaView, or on the server
that TROCAR_SERVER names.
"""

import contextlib
import os
import sys
import tempfile
from pathlib import Path

import numpy as np
from paraview import servermanager, simple
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkLogger, vtkOutputWindow, vtkStringOutputWindow

import label_files
import scan_files
import support

LENS = str(support.ROOT / "scenes/lens.nff")


def write_inputs(folder):
    """The reader splits a .vti among the ranks, and leaves a .mha on the first."""
    image = support.lumps()
    support.write_image(image, folder / "lumps.mha")
    cells = support.voxels(image)[1:, 1:, 1:].ravel() // 400
    array = numpy_to_vtk(cells, deep=True)
    array.SetName("Labels")
    image.GetCellData().AddArray(array)
    image.SetExtent(5, 45, -3, 37, 0, 40)
    image.SetOrigin(-25, -17, -20)
    support.write_image(image, folder / "lumps.vti")
    image.SetDirectionMatrix(0.8, 0, 0.6, 0, -1, 0, -0.6, 0, 0.8)
    support.write_image(image, folder / "oblique.vti")
    scan_files.write(folder)
    label_files.write(folder / "overlays")
    (folder / "lights.csv").write_text("x,y,z,intensity\n40,0,30,0.3\n40,0,30,0.3\n0,-50,9,0.4\n")


def pieces(source, port=0):
    ranks = servermanager.ActiveConnection.GetNumberOfDataPartitions()
    source.UpdatePipeline()
    if ranks == 1:
        return [servermanager.Fetch(source, idx=port)]
    return [servermanager.Fetch(source, rank, idx=port) for rank in range(ranks)]


def saved(picture):
    with tempfile.TemporaryDirectory() as folder:
        simple.SaveData(f"{folder}/picture.png", picture)
        return support.read_png(f"{folder}/picture.png")


def number(source, name):
    source.UpdatePipeline()
    return source.FieldData[name].GetRange()[1]


def open_volume(folder, name):
    volume = simple.OpenDataFile(str(folder / name))
    volume.UpdatePipeline()
    return volume


def pictures(folder):
    for name in ("lumps.vti", "lumps.mha", "oblique.vti"):
        volume = open_volume(folder, name)
        picture = simple.ShearWarpImage(Input=volume, ImageSize=[150, 130])
        yield name, saved(picture)
        support.aim(picture, volume, 70)
        support.assign(picture, Preset="MR", Quality="Interactive", Compression="None")
        yield name + " turned", saved(picture)
    for picture.BlendMode in ("Maximum", "Minimum", "Average"):
        yield str(picture.BlendMode), saved(picture)
    picture.Lights = simple.Lamp(Position=[30, -40, 30], Color=[0.2, 1, 0.4])
    support.assign(picture, BlendMode="Composite", Scalars=["CELLS", "Labels"])
    yield "cells under a lamp", saved(picture)
    thin = simple.Wavelet(WholeExtent=[-1, 1, -1, 0, 0, 0])
    yield "thin", saved(simple.ShearWarpImage(Input=thin, ImageSize=[40, 40]))


def contours(folder):
    for name, mode in (("lumps.vti", "Lines"), ("lumps.mha", "Bands"), ("oblique.vti", "Filled")):
        squares = simple.MarchingSquares(Input=open_volume(folder, name), Mode=mode, SliceAxis="J")
        tables = [table for table in pieces(squares, 1) if table.GetNumberOfRows()]
        columns = ("Slice", "Value", "Area", "Perimeter", "Centroid", "Mean")
        rows = [np.column_stack([t.GetColumnByName(c) for c in columns]) for t in tables]
        yield mode, np.vstack(rows)
        yield (
            mode + " sizes",
            [squares.GetDataInformation().GetNumberOfCells(), number(squares, "Volumes")],
        )
    flat = simple.MarchingSquares(Input=simple.Metaballs(Dimensions=[90, 70]))
    with tempfile.TemporaryDirectory() as out:
        simple.SaveData(f"{out}/flat.svg", flat)
        yield "svg", np.fromfile(f"{out}/flat.svg", np.uint8)


def deformed(source, name):
    whole = np.reshape(source.GetDataInformation().GetExtent(), (3, 2))
    values = np.full(np.ptp(whole, axis=1)[::-1] + 1, np.nan)
    for piece in pieces(source):
        if piece.GetNumberOfPoints():
            box = np.reshape(piece.GetExtent(), (3, 2)) - whole[:, :1]
            values[tuple(slice(a, b + 1) for a, b in box[::-1])] = support.voxels(piece, name)
    return values


def pulls(folder):
    blade = simple.Sphere(Center=[8, -3, 9], Radius=7, ThetaResolution=12)
    for name, array in (("lumps.vti", "Values"), ("lumps.mha", "MetaImage")):
        pulled = simple.ChainMail(Input=open_volume(folder, name), CutSurface=blade, Anchor="None")
        pulled.Tissues = [-500, 0.5, 0.4, 0.4]
        pulled.Pins = [-4, 0, -8, 2]
        for move in (0, 9, 19):
            pulled.Pulls = [8, -3, 8, 2, 0, -move, 2, -4, 0, 3, 0, 3, 2, 1] if move else []
            pulled.UpdatePipeline()
            yield f"{name} by {move}", deformed(pulled, array)
        yield name + " range", pulled.PointData[array].GetRange()
        yield name + " moves", number(pulled, "AchievedMoves")
        yield name + " lattice", support.point_array(pieces(pulled, 1)[0], "Displacement")
    support.assign(pulled, Model="Elastic", NodeStride=[3, 3, 3], Pulls=[-4, 0, 3, 0, 3, 2, 1])
    support.assign(
        pulled, Materials=[-500, 3, 0.45, 600, 0, 0], Placements=[8, -3, 8, 2, 0, 9, 0, 70, 0, 2]
    )
    pulled.Osteotomies = [-4.3, -20, 20, -4.3, 20, 20, 0, 0, -40]
    pulled.UpdatePipeline()
    yield "elastic", deformed(pulled, array)
    yield "forces", number(pulled, "Forces")
    tiny = simple.ChainMail(Input=simple.Wavelet(WholeExtent=[-1, 1] * 3), Pulls=[])
    tiny.UpdatePipeline()
    yield "with empty ranks", tiny.PointData["RTData"].GetRange()
    skin = simple.Contour(Input=pulled, Isosurfaces=[-300.5], ContourBy=["POINTS", array])
    yield (
        "area",
        pieces(simple.IntegrateVariables(Input=skin))[0].GetCellData().GetArray("Area").GetValue(0),
    )


def scans(folder):
    for name in ("mirrored.nii.gz", "skewed.nrrd", "oblique.mha", "tilted-uneven"):
        scan = simple.ScanReader(FileName=str(folder / name))
        parts = pieces(scan)
        yield name, deformed(scan, "Values")
        whole = np.prod(
            np.ptp(np.reshape(scan.GetDataInformation().GetExtent(), (3, 2)), axis=1) + 1
        )
        yield (
            name + " is shared",
            len(parts) == 1 or max(p.GetNumberOfPoints() for p in parts) < 0.7 * whole,
        )
    pulled = simple.ChainMail(
        Input=open_volume(folder, "oblique.vti"), Anchor="None", Pulls=[3, -34, -18, 0, 2, 5, 3]
    )
    with tempfile.TemporaryDirectory() as out:
        simple.SaveData(f"{out}/pulled.nii", pulled)
        yield "saved", np.fromfile(f"{out}/pulled.nii", np.uint8)
    region = simple.MarchingSquares(
        Input=open_volume(folder, "lumps.vti"), Mode="Region", SeedPoint=[-4, 0, -2]
    )
    yield (
        "region",
        [pieces(region, 1)[0].GetValueByName(0, name).ToDouble() for name in ("Area", "Mean")],
    )
    yield "marks", pieces(pulled, 2)[0].GetBounds()


def lighting(folder):
    skin = simple.Contour(Input=open_volume(folder, "lumps.vti"), ContourBy=["POINTS", "Values"])
    support.assign(skin, Isosurfaces=[-300.5], ComputeNormals=0)
    lit = simple.MultiLight(Input=skin, Shadows=1)
    sources = [
        simple.Lamp(Position=[30, -20, 60], Intensity=0.5),
        simple.CSVReader(FileName=str(folder / "lights.csv")),
        simple.Sphere(Radius=70),
    ]
    for name, lights in (("rig", []), ("lamps", sources)):
        lit.Lights = lights
        parts = [part for part in pieces(lit) if part.GetNumberOfPoints()]
        places = np.vstack([vtk_to_numpy(part.GetPoints().GetData()) for part in parts])
        light = np.hstack([support.point_array(part, "Irradiance") for part in parts])
        _, once = np.unique(places.round(3), axis=0, return_index=True)
        yield name, light[once]
        yield name + " faces", lit.GetDataInformation().GetNumberOfCells()


def tracing(folder):
    scene = simple.NFFReader(FileName=LENS)
    picture = simple.RayTrace(Input=scene)
    yield "scene", saved(picture)
    yield "faces", scene.GetDataInformation().GetNumberOfCells()
    support.assign(picture, Sampling="SPD", ImageSize=[100, 130])
    yield "rays", [number(picture, name) for name in ("EyeHitRays", "ShadowRays")]
    solid = simple.Threshold(Input=open_volume(folder, "lumps.vti"), Scalars=["POINTS", "Values"])
    support.assign(solid, LowerThreshold=-300, UpperThreshold=3000)
    both = simple.GroupDatasets(Input=[simple.Sphere(Radius=3), solid])
    glass = [1, 0.9, 0.6, 0.5, 0.3, 0.2, 0.1, 1.1]
    picture = simple.RayTrace(Input=both, ImageSize=[120, 100], Materials=glass)
    support.aim(picture, solid, 25)
    yield "glass", saved(picture)


def new_view():
    view = support.new_view(240, 200)
    view.UseFXAA = 0  # which ParaView applies otherwise through a server
    view.Background = [0.1, 0.3, 0.8]
    return view


def volume_views(folder):
    for name, kind in (("lumps.mha", "bone"), ("oblique.vti", "tissue"), ("lumps.vti", "bone")):
        view, volume = new_view(), open_volume(folder, name)
        display = support.show(volume, view, kind)
        display.Shade = 1
        for degrees, parallel in ((0, 1), (30, 0)):
            support.aim(view, volume, degrees)
            support.assign(view, CameraParallelProjection=parallel, CameraParallelScale=18)
            yield f"{name} from {degrees}", support.screenshot(view)
    simple.Show(simple.Cylinder(Radius=2, Height=50, Center=[5, 0, 0], Capping=0), view)
    yield "with a rod", support.screenshot(view)
    support.assign(view, CameraPosition=[-4, -3, -1], CameraFocalPoint=[-4, 9, 3])
    yield "from inside", support.screenshot(view)
    support.aim(view, volume, 30)
    shift = "Translation" if display.GetProperty("Translation") else "Position"  # ParaView 5.11
    support.assign(display, **{shift: [0, 0, 6]}, Orientation=[0, 150, 0])
    yield "moved", support.screenshot(view)
    display.BlendMode = "Maximum"
    yield "maximum", support.screenshot(view)
    display.BlendMode = "Composite"
    simple.Hide(volume, view)
    support.show(simple.ChainMail(Input=volume, Pulls=[-4, 0, 7, 0, 0, 5, 3]), view).Shade = 1
    yield "pulled", support.screenshot(view)


def traced_views(folder):
    view, scene = new_view(), simple.NFFReader(FileName=LENS)
    simple.Show(scene, view)
    scene.ApplyCamera()
    yield "scene", support.screenshot(view)
    simple.Show(simple.Sphere(Center=[1, -1, 1], Radius=0.3), view)
    yield "with a ball", support.screenshot(view)
    view = new_view()
    skin = simple.Contour(Input=open_volume(folder, "lumps.vti"), ContourBy=["POINTS", "Values"])
    skin.Isosurfaces = [-300.5]
    display = simple.Show(
        simple.Elevation(Input=skin, LowPoint=[0, 0, -9], HighPoint=[0, 0, 9]), view
    )
    display.SetRepresentationType("Ray Traced")
    support.aim(view, skin, 40)
    yield "skin", support.screenshot(view)
    simple.Show(simple.Cylinder(Radius=2, Height=50, Capping=0), view)
    display.Opacity = 0.6
    yield "sheer skin", support.screenshot(view)
    view = new_view()
    simple.Show(simple.Plane(), view).SetRepresentationType("Ray Traced")
    simple.ResetCamera(view)
    yield "one face", support.screenshot(view)
    skin.Isosurfaces = [1e6]
    view = new_view()
    simple.Show(skin, view).SetRepresentationType("Ray Traced")
    yield "nothing", support.screenshot(view)


def picture_views(folder):
    view = simple.CreateView("PictureView")
    support.assign(view, ViewSize=[200, 200], OrientationAxesVisibility=0, UseFXAA=0)
    picture = simple.ShearWarpImage(Input=open_volume(folder, "lumps.vti"), Background=[0, 0, 0, 1])
    simple.Show(picture, view)
    simple.ResetCamera(view)
    yield "volume", support.screenshot(view)


@contextlib.contextmanager
def quietly():
    """Keeps the errors that are expected apart from any others."""
    before, expected = vtkOutputWindow.GetInstance(), vtkStringOutputWindow()
    vtkOutputWindow.SetInstance(expected)
    vtkLogger.SetStderrVerbosity(vtkLogger.VERBOSITY_OFF)
    yield expected
    vtkLogger.SetStderrVerbosity(vtkLogger.VERBOSITY_WARNING)
    vtkOutputWindow.SetInstance(before)


def failures(folder):
    """Only the last rank's piece has a point at which a light is impossible."""
    volume = open_volume(folder, "lumps.vti")
    bad = simple.Calculator(Input=simple.Wavelet(WholeExtent=[0, 2, 0, 2, 0, 12]))
    support.assign(bad, ResultArrayName="intensity", Function="11.5 - coordsZ")
    filters = [
        simple.ShearWarpImage(Input=volume, Lights=bad),
        simple.RayTrace(Input=simple.Sphere(), Lights=bad),
        simple.MultiLight(Input=simple.Sphere(), Lights=bad),
        simple.ChainMail(Input=volume, Tissues=[0, -1, 0, 0]),
        simple.MarchingSquares(Input=volume, Slices=[900, 901, 1]),
    ]
    with quietly() as messages:
        for source in filters:
            source.UpdatePipeline()
        yield "empty", [source.GetDataInformation().GetNumberOfPoints() for source in filters]
    said = messages.GetOutput()
    yield "reported", [said.count('of the lights has "-0.5"'), said.count("no slices from")]
    bad.Function = "0.01"
    yield "mended", saved(filters[0])


def groups(folder):
    """For several ranks only."""
    group = simple.GroupDatasets(Input=[open_volume(folder, "lumps.vti")])
    with quietly() as said:
        for make in (simple.ShearWarpImage, simple.MarchingSquares, simple.ChainMail):
            make(Input=group).UpdatePipeline()
    yield "refusals", said.GetOutput().count("not a group")


def overlays(folder):
    def read(path):
        return simple.ScanReader(FileName=str(folder / "overlays" / path))

    scan = read("ct")
    for name in ("pet", "binary.dcm", "nested.dcm"):
        overlay = simple.AddOverlay(Input=scan, Source=read(name))
        picture = simple.ShearWarpImage(Input=overlay, ImageSize=[70, 60])
        yield name + " picture", saved(picture)
    (table,) = (table for table in pieces(overlay, 1) if table.GetNumberOfRows())
    yield (
        "table",
        np.column_stack([table.GetColumnByName(c) for c in ("Volume", "Mean", "Minimum")]),
    )
    yield "surface", number(simple.ScanSurface(Input=overlay, Label=1), "Volume")
    lines = simple.MarchingSquares(Input=overlay, Scalars=["POINTS", "Labels"], Values=[1.5, 2.5])
    with tempfile.TemporaryDirectory() as out:
        for name, source in (("a.seg.nrrd", overlay), ("b.dcm", overlay), ("c.dcm", lines)):
            simple.SaveData(f"{out}/{name}", source)
            again = simple.AddOverlay(Input=scan, Source=read(f"{out}/{name}"))
            yield name, pieces(again, 1)[0].GetColumnByName("Volume")


FILTERS = (pictures, contours, pulls, scans, overlays, lighting, tracing, failures)
JOBS = {job.__name__: job for job in (*FILTERS, volume_views, traced_views, picture_views)}


def main(inputs, results, *names):
    if "TROCAR_SERVER" in os.environ:
        simple.Connect("localhost", int(os.environ["TROCAR_SERVER"]))
    found = {}
    for name in names or JOBS:
        vtkOutputWindow.SetInstance(vtkStringOutputWindow())
        found.update((f"{name}: {key}", value) for key, value in globals()[name](Path(inputs)))
        if said := vtkOutputWindow.GetInstance().GetOutput():
            sys.exit(said)
        support.clear_session()
    np.savez(results, **found)


if __name__ == "__main__":
    main(*sys.argv[1:])
