"""Times overlays on the chest with 60 labels, and reading labels beside other programs.

The SEG's peer is highdicom, which the system's Python has to find in the folder TROCAR_HIGHDICOM.
"""

import functools
import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from paraview import simple

import public_data
import scans
import support
from shearwarp_view import orbit
from support import best_ms, latest, voxels

HIGHDICOM = """
import pathlib, sys, time
import highdicom, numpy as np, pydicom
from pydicom.sr.codedict import codes

folder, path = map(pathlib.Path, sys.argv[1:])
if not path.exists():
    slices = sorted(map(pydicom.dcmread, folder.iterdir()), key=lambda s: s.ImagePositionPatient[2])
    for name in ("PatientBirthDate", "PatientSex", "AccessionNumber", "StudyID", "StudyTime"):
        slices[0].setdefault(name, "")
    labels, kind = np.load(path.with_suffix(".npy")), codes.SCT.Tissue
    segments = [
        highdicom.seg.SegmentDescription(n, f"part {n}", kind, kind, "MANUAL")
        for n in range(1, labels.max() + 1)
    ]
    uids = highdicom.UID(), 9, highdicom.UID(), 1
    highdicom.seg.Segmentation(slices, labels, "BINARY", segments, *uids, *"abcd").save_as(path)
start = time.perf_counter()
highdicom.seg.segread(path).get_volume(combine_segments=True, skip_overlap_checks=True)
print(1000 * (time.perf_counter() - start))
"""


def like(image, values):
    made = scans.make_image(values, image.GetSpacing())
    made.SetOrigin(image.GetOrigin())
    return scans.as_source(made)


def label_chest(image):
    """Splits the chest's lung and bone into blocks, which make 60 labels."""
    tissues = voxels(image, "TissueLabel")
    z, y, x = np.ogrid[tuple(map(slice, tissues.shape))]
    block = (1 + z * 6 // len(tissues) * 6 + (y > 270) * 3 + (x > 200) + (x > 310)).astype("u1")
    blocks = np.select([tissues == 6, tissues == 7], [block, block + 36])
    ranks = np.cumsum(np.bincount(blocks.ravel()) > 0) - 1
    return np.minimum(ranks, 60).astype("u1")[blocks]


def rerun(*sources):
    for source in sources:
        source.GetClientSideObject().Modified()
    sources[-1].GetClientSideObject().Update()


def time_frames(name, overlay):
    for kind, quality in ((k, q) for k in support.OPACITY for q in ("Still", "Interactive")):
        maps = {"OpacityPoints": support.OPACITY[kind], "ColorPoints": support.COLOR}
        times = []
        for array in ("None", "Auto"):
            settings = {key: support.flat(rows) for key, rows in maps.items()}
            picture = simple.ShearWarpImage(
                Input=overlay, Quality=quality, OverlayArray=array, **settings
            )
            time_orbit = functools.partial(orbit, picture, overlay, picture.UpdatePipeline, 1)
            times.append(np.median([time_orbit() for _ in range(3)]))
            if name == "60 labels" and array == "Auto" and (kind, quality) == ("bone", "Still"):
                time_hiding(picture)
            simple.Delete(picture)
        print(f"{name}, {kind}, {quality}: {times[1]:.0f} ms, {times[1] / times[0]:.2f}x")


def time_hiding(picture):
    def toggle():
        picture.LabelColors = [] if len(picture.LabelColors) else [15, 1, 1, 1, 0]
        picture.UpdatePipeline()

    print(f"hiding or showing a label, and its frame: {best_ms(toggle):.0f} ms")


def time_structures(name, scan, path, folder):
    simple.SaveData(str(grid := folder / "grid.nii"), scan)
    overlay = simple.AddOverlay(
        Input=scan, Source=(reader := simple.ScanReader(FileName=str(path)))
    )
    latest(overlay)
    own = best_ms(lambda: rerun(reader, overlay))
    options = "--input", path, "--fixed", grid, "--output-labelmap", folder / "out.mha"
    peer = best_ms(
        lambda: subprocess.run(
            ["plastimatch", "convert", *options], capture_output=True, check=True
        ),
        3,
    )
    print(
        f"{name}'s structures to labels: {own:.0f} ms; plastimatch {peer:.0f} ms, {peer / own:.1f}x"
    )


def time_segmentation(name, series, path):
    environment = {"PYTHONPATH": os.environ["TROCAR_HIGHDICOM"]}
    command = ["/usr/bin/python3", "-W", "ignore", "-c", HIGHDICOM, series, path]
    peer = min(float(subprocess.check_output(command, env=environment)) for _ in range(2))
    latest(reader := simple.ScanReader(FileName=str(path)))
    own = best_ms(lambda: rerun(reader))
    print(f"reading {name}'s SEG: {own:.1f} ms; highdicom {peer:.0f} ms, {peer / own:.1f}x")


def main(folder):
    scan = public_data.open_scan("chest")
    labels = label_chest(latest(clean := simple.CleanScan(Input=scan, LabelTissues=1)))
    overlay = simple.AddOverlay(Input=clean, Source=like(latest(scan), labels))
    simple.SaveData(str(folder / "labels.seg.nrrd"), overlay)
    overlay.Source = simple.ScanReader(FileName=str(folder / "labels.seg.nrrd"))
    count = len(support.label_rows(overlay))
    print(f"the table of {count} labels: {best_ms(lambda: rerun(overlay)):.0f} ms")
    time_frames("60 labels", overlay)
    thigh, pet = public_data.open_scan("thigh"), public_data.open_scan("PET")
    time_frames("the thigh's PET", simple.AddOverlay(Input=thigh, Source=pet))
    organs = [public_data.open_scan(f"organs/{name}.nii.gz") for name in ("ct", "labels")]
    time_frames("organs", simple.AddOverlay(Input=organs[0], Source=organs[1]))
    simple.SaveData(str(folder / "chest.dcm"), overlay)
    time_structures("the chest", scan, folder / "chest.dcm", folder)
    time_structures("the thigh", thigh, Path(thigh.FileName).parent / "mask/RS.dcm", folder)
    if "TROCAR_HIGHDICOM" in os.environ:
        np.save(folder / "seg.npy", labels)
        time_segmentation("the chest", scan.FileName, folder / "seg.dcm")
        time_segmentation(
            "the liver", "", public_data.unpack("clinical/dicom-seg.tar.xz") / "liver.dcm"
        )
    latest(surface := simple.ScanSurface(Input=clean))
    for surface.Reduction in (0, 0.9):
        ms = best_ms(lambda: rerun(surface), 1)
        print(
            f"the chest's skeleton as {latest(surface).GetNumberOfCells()} triangles: {ms:.0f} ms"
        )


if __name__ == "__main__":
    print(simple.GetParaViewSourceVersion())
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
