"""Draws a real head CT, or another scan, and writes the pictures."""

import argparse
import shlex
import sys
from pathlib import Path
from typing import Any

import numpy as np
from paraview import simple

import scans

BACKGROUND = [0.07, 0.08, 0.10, 1]
CT_PICTURES = {
    "skin": {"Preset": "CT Skin"},
    "soft-tissue": {"Preset": "CT Soft Tissue"},
    "bone": {"Preset": "CT Bone"},
    "maximum": {"Preset": "CT Bone", "BlendMode": "Maximum"},
}
OTHER_PICTURES = {"volume": {"Preset": "MR"}, "maximum": {"Preset": "MR", "BlendMode": "Maximum"}}
STATE_OPACITY = [(-1024, 0), (170, 0), (500, 0.8), (3000, 0.9)]
STATE_COLORS = [(-1024, 0, 0, 0), (170, 0.72, 0.48, 0.34), (400, 0.93, 0.84, 0.7), (3000, 1, 1, 1)]


def is_in_hounsfield_units(scan: Any) -> bool:
    arrays = scan.PointData.values() + scan.CellData.values()
    return any(low <= -500 and high >= 300 for low, high in (a.GetRange() for a in arrays))


def three_quarter_view(scan: Any, distance: float) -> dict[str, list[float]]:
    """`distance` is in diagonals of the scan."""
    bounds = np.reshape(scan.GetDataInformation().GetBounds(), (3, 2))
    centre, diagonal = bounds.mean(axis=1), np.linalg.norm(bounds[:, 1] - bounds[:, 0])
    return {
        "CameraPosition": list(centre + distance * diagonal * np.array([0.41, -0.9, 0.15])),
        "CameraFocalPoint": list(centre),
        "CameraViewUp": [0, 0, 1],
    }


def write_pictures(scan: Any, distance: float, folder: Path) -> None:
    for name, settings in (CT_PICTURES if is_in_hounsfield_units(scan) else OTHER_PICTURES).items():
        picture = simple.ShearWarpImage(
            Input=scan,
            ImageSize=[800, 800],
            Background=BACKGROUND,
            **three_quarter_view(scan, distance),
            **settings,
        )
        picture.UpdatePipeline()
        if picture.GetDataInformation().GetNumberOfPoints() == 0:
            raise ValueError("The scan could not be drawn.")
        path = folder / f"{name}.png"
        path.unlink(missing_ok=True)
        simple.SaveData(str(path), picture)
        seconds = picture.FieldData["Seconds"].GetRange()[0]
        print(f"{path}: {path.stat().st_size // 1000} kB, drawn in {seconds * 1000:.0f} ms")


def write_state(scan: Any, folder: Path) -> None:
    """The head CT in a form that ParaView opens, and a view of it."""
    simple.SaveData(str(folder / "head-ct.vti"), scan, DataMode="Appended", EncodeAppendedData=0)
    simple.ResetSession()
    stored = simple.OpenDataFile(str(folder.resolve() / "head-ct.vti"))
    simple.RenameSource("head CT", stored)
    view = simple.CreateView("RenderView")
    simple.AssignViewToLayout(view)
    display = simple.Show(stored, view, Shade=1, Diffuse=0.8, Specular=0.1, SpecularPower=20)
    display.SetRepresentationType("Shear-Warp")
    display.LookupTable.ColorSpace = "RGB"
    display.LookupTable.RGBPoints = np.ravel(STATE_COLORS).tolist()
    display.ScalarOpacityFunction.Points = np.ravel([(*p, 0.5, 0) for p in STATE_OPACITY]).tolist()
    for name, value in three_quarter_view(stored, 1.5).items():
        setattr(view, name, value)
    view.CenterOfRotation = view.CameraFocalPoint
    simple.SaveState(str(folder / "head-ct.pvsm"))
    print(f"To turn it: ./trocar gui {shlex.quote('--state=' + str(folder / 'head-ct.pvsm'))}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="./trocar demo", description=__doc__)
    parser.add_argument("scan", nargs="?", type=Path, help="NIfTI, or a volume that ParaView reads")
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
        write_pictures(scan, distance, arguments.folder)
        if not arguments.scan:
            write_state(scan, arguments.folder)
    except (ValueError, OSError) as error:
        sys.exit(f"trocar: {error}")


if __name__ == "__main__":
    main()
