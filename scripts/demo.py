"""Draws a real head CT and opens its skull, or draws another scan, and writes the pictures."""

import argparse
import shlex
import sys
from pathlib import Path
from typing import Any

import numpy as np
from paraview import simple
from PIL import Image
from vtkmodules.util.numpy_support import vtk_to_numpy

import craniotomy
import scans
import slices
import wound

BACKGROUND = [0.07, 0.08, 0.10, 1]
CT_PICTURES = {
    "skin": {"Preset": "CT Skin"},
    "soft-tissue": {"Preset": "CT Soft Tissue"},
    "bone": {"Preset": "CT Bone"},
    "maximum": {"Preset": "CT Bone", "BlendMode": "Maximum"},
}
OTHER_PICTURES = {"volume": {"Preset": "Auto"}, "maximum": {"BlendMode": "Maximum"}}
IRRADIANCE_COLORS = [
    (0, 0.12, 0.1, 0.3),
    (0.35, 0.6, 0.15, 0.4),
    (0.7, 1, 0.55, 0.1),
    (1, 1, 1, 0.7),
]
SCENES = Path(__file__).resolve().parents[1] / "scenes"
BONE_AND_SKIN = [(0, 1, 0.96, 0.86, 1, 0.1, 0, 1), (1, 0.55, 0.75, 0.95, 0.24, 0.6, 0, 1.03)]


def three_quarter_view(scan: Any, distance: float) -> dict[str, list[float]]:
    """`distance` is in diagonals of the scan."""
    scan.UpdatePipeline()
    bounds = np.reshape(scan.GetDataInformation().GetBounds(), (3, 2))
    centre, diagonal = bounds.mean(axis=1), np.linalg.norm(bounds[:, 1] - bounds[:, 0])
    return {
        "CameraPosition": list(centre + distance * diagonal * np.array([0.41, -0.9, 0.15])),
        "CameraFocalPoint": list(centre),
        "CameraViewUp": [0, 0, 1],
    }


def save(picture: Any, path: Path) -> None:
    picture.UpdatePipeline()
    if picture.GetDataInformation().GetNumberOfPoints() == 0:
        raise ValueError("The scan could not be drawn.")
    path.unlink(missing_ok=True)
    simple.SaveData(str(path), picture)
    seconds = picture.FieldData["Seconds"].GetRange()[0]
    print(f"{path}: {path.stat().st_size // 1000} kB, drawn in {seconds * 1000:.0f} ms")


def lamps_beside(camera: dict[str, Any]) -> list[Any]:
    """A key light above the camera and to its right, and a dim light at the camera."""
    eye, focus = np.array(camera["CameraPosition"]), np.array(camera["CameraFocalPoint"])
    up = np.linalg.norm(eye - focus) * np.array([0, 0, 1])
    key = eye + 0.8 * up - 0.45 * np.cross(eye - focus, [0, 0, 1])
    return [
        simple.Lamp(Position=list(place), FocalPoint=list(focus), Positional=0, Intensity=intensity)
        for place, intensity in ((key, 0.65), (eye, 0.35))
    ]


def draw(scan: Any, shadows: bool, **settings: Any) -> Any:
    if shadows:
        settings |= wound.DEPTH_CUES | {"Lights": lamps_beside(settings), "Ambient": 0.25}
    return simple.ShearWarpImage(
        Input=scan, ImageSize=[800, 800], Background=BACKGROUND, **settings
    )


def write_pictures(scan: Any, distance: float, folder: Path) -> None:
    survey = scans.survey(scan)
    is_whole_ct = survey["Modality"] == ["CT"] and survey["Masked"] == [0]
    shadows = survey["Modality"][0] not in ("PET", "Dose")
    for name, settings in (CT_PICTURES if is_whole_ct else OTHER_PICTURES).items():
        save(
            draw(scan, shadows, **three_quarter_view(scan, distance), **settings),
            folder / f"{name}.png",
        )


def write_wound(head: Any, folder: Path) -> None:
    """A craniotomy, as pictures of its end and as a film."""
    operation = craniotomy.open_skull(simple.CleanScan(Input=head, LabelTissues=1))
    picture = draw(operation, True, Preset="CT Surgery", ColorByTissue=1, **wound.CAMERA)
    save(picture, folder / "wound.png")
    picture.CameraPosition, picture.CameraFocalPoint = [430, 10, 330], [190, 112, 105]
    save(picture, folder / "wound-from-above.png")

    picture.Input = operation = craniotomy.incise(operation.Input)
    picture.CameraPosition = wound.CAMERA["CameraPosition"]
    picture.CameraFocalPoint = wound.CAMERA["CameraFocalPoint"]
    picture.ImageSize = [480, 480]
    operation.Dragging = 1
    frames = []
    for _ in craniotomy.perform(operation):
        pixels = simple.servermanager.Fetch(picture).GetPointData().GetScalars()
        frames.append(Image.fromarray(vtk_to_numpy(pixels).reshape(480, 480, 4)[::-1, :, :3]))
    there_and_back = frames[1:] + frames[-2:0:-1]
    durations = [600 if frame is frames[-1] else 90 for frame in there_and_back]
    path = folder / "wound.gif"
    frames[0].save(
        path, save_all=True, append_images=there_and_back, duration=[600, *durations], loop=0
    )
    print(f"{path}: {path.stat().st_size // 1000} kB")


def write_lamp(head: Any, folder: Path) -> None:
    """The skull under a surgical lamp, beside its irradiance."""
    skull = simple.ScanSurface(Input=head)
    lit = simple.MultiLight(
        Input=skull,
        Rig="Surgical Lamp",
        Shadows=1,
        EyePosition=[420, -260, 380],
        DiffuseColor=[1, 0.94, 0.82],
    )
    view = simple.CreateView(
        "RenderView", UseColorPaletteForBackground=0, Background=BACKGROUND[:3]
    )
    view.OrientationAxesVisibility, view.ViewSize = 0, [800, 800]
    display = simple.Show(lit, view)
    simple.Render(view)
    for name, value in three_quarter_view(skull, 1.35).items():
        setattr(view, name, value)
    path, both = folder / "lamp.png", Image.new("RGB", (1600, 800))
    for left in (0, 800):
        simple.SaveScreenshot(str(path), view, ImageResolution=[800, 800])
        both.paste(Image.open(path), (left, 0))
        simple.ColorBy(display, ("POINTS", "Irradiance"))
        display.LookupTable.RGBPoints = np.ravel(IRRADIANCE_COLORS).tolist()
        display.LookupTable.ColorSpace = "RGB"
        display.SetScalarBarVisibility(view, True)
    both.save(path)
    print(f"{path}: {path.stat().st_size // 1000} kB")


def write_traced(head: Any, folder: Path) -> None:
    """The skull under glassy skin, and the scenes that come with Trocar."""
    skull = simple.ScanSurface(Input=head)
    skin = simple.ScanSurface(Input=simple.CleanScan(Input=head), Value=-300)
    picture = simple.RayTrace(
        Input=simple.GroupDatasets(Input=[skull, skin]),
        Materials=np.ravel(BONE_AND_SKIN).tolist(),
        Fresnel=1,
        MaxDepth=8,
        Diffuse=0.95,
        ImageSize=[800, 800],
        Background=BACKGROUND,
        **three_quarter_view(skull, 1.35),
    )
    save(picture, folder / "glass.png")
    for path in sorted(SCENES.glob("*.nff")):
        scene = simple.NFFReader(FileName=str(path))
        save(simple.RayTrace(Input=scene, Fresnel=1, MaxDepth=8), folder / f"{path.stem}.png")


def write_state(path: Path, opened: bool) -> None:
    """A view of the head CT that has been saved beside `path`."""
    simple.ResetSession()
    source = simple.OpenDataFile(str(path.resolve().with_name("head-ct.vti")))
    simple.RenameSource("head CT", source)
    view = simple.CreateView("RenderView")
    simple.AssignViewToLayout(view)
    if opened:
        operation = craniotomy.open_skull(simple.CleanScan(Input=source, LabelTissues=1))
        wound.style_with_depth(simple.Show(operation, view), "CT Surgery")
    else:
        wound.style_with_depth(simple.Show(source, view), "CT Bone")
    for name, value in (wound.CAMERA if opened else three_quarter_view(source, 1.5)).items():
        setattr(view, name, value)
    view.CenterOfRotation = view.CameraFocalPoint
    simple.SaveState(str(path))
    print(f"To turn it: ./trocar gui {shlex.quote(f'--state={path}')}")


def write_head(head: Any, folder: Path) -> None:
    write_wound(head, folder)
    write_lamp(head, folder)
    write_traced(head, folder)
    for path in (
        *slices.write_filled(head, folder, BACKGROUND[:3]),
        slices.write_areas(head, folder),
    ):
        print(f"{path}: {path.stat().st_size // 1000} kB")
    # With Debian's current Expat, ParaView 5.11 cannot read appended data.
    simple.SaveData(str(folder / "head-ct.vti"), head, DataMode="Binary")
    write_state(folder / "head-ct.pvsm", opened=False)
    write_state(folder / "wound.pvsm", opened=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./trocar demo", description=__doc__)
    parser.add_argument(
        "scan", nargs="?", type=Path, help="a scan, or a volume that ParaView reads"
    )
    parser.add_argument("-o", dest="folder", type=Path, default=Path("demo-pictures"))
    arguments = parser.parse_args()
    if not arguments.scan and not scans.HEAD_CT.exists():
        sys.exit("trocar: name a scan, or install Debian's package invesalius-examples.")
    try:
        if arguments.scan:
            scan, distance = scans.open_scan(arguments.scan), 1.75
        else:
            scan, distance = scans.as_source(scans.read_head_ct()), 1.3
        arguments.folder.mkdir(parents=True, exist_ok=True)
        write_pictures(simple.CleanScan(Input=scan), distance, arguments.folder)
        if not arguments.scan:
            write_head(scan, arguments.folder)
    except (ValueError, OSError) as error:
        sys.exit(f"trocar: {error}")


if __name__ == "__main__":
    main()
