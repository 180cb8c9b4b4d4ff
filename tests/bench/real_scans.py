"""Times reading, analysing and cleaning each clinical scan, and outlining one organ.

usage: real_scans.py FOLDER_OF_PROGRAMS
"""

import subprocess
import sys
import tempfile

import numpy as np
from paraview import simple
from vtkmodules.vtkIOImage import vtkDICOMImageReader, vtkNIFTIImageReader

import support
from public_data import open_scan

SCANS = ("chest", "liver", "abdomen", "thigh", "organs/ct.nii.gz", "fracture/001_LI.nii.gz")


def time_again(algorithm):
    return support.best_ms(lambda: (algorithm.Modified(), algorithm.Update()), 5)


def time_peer(path):
    is_nifti = path.endswith(".gz")
    peer = vtkNIFTIImageReader() if is_nifti else vtkDICOMImageReader()
    (peer.SetFileName if is_nifti else peer.SetDirectoryName)(path)
    return time_again(peer)


def time_analysis(image):
    """Returns the ms that the core takes to find the body, table, lung and bone."""
    with tempfile.NamedTemporaryFile() as raw:
        support.voxels(image).astype(np.int16).tofile(raw.name)
        grid = map(str, (*image.GetDimensions(), *image.GetSpacing()))
        return float(subprocess.check_output([f"{sys.argv[1]}/bench_anatomy", raw.name, *grid]))


def main():
    print("| scan | voxels | reading, ms | \u00d7 VTK's reader | anatomy, ms | CleanScan, ms |")
    for name in SCANS:
        reader = open_scan(name)
        image, clean = support.latest(reader), simple.CleanScan(Input=reader)
        clean.UpdatePipeline()
        cleaning = time_again(clean.GetClientSideObject())
        reading = time_again(reader.GetClientSideObject())
        # VTK's reader has no JPEG 2000.
        ratio = "" if name == "abdomen" else f"{time_peer(reader.FileName) / reading:.1f}"
        size = "\u00d7".join(map(str, image.GetDimensions()))
        anatomy = time_analysis(image)
        print(f"| {name} | {size} | {reading:.0f} | {ratio} | {anatomy:.0f} | {cleaning:.0f} |")
        support.clear_session()
    liver = simple.MarchingSquares(Input=open_scan("abdomen"), Mode="Region")
    liver.SeedPoint = list(np.array(support.latest(liver.Input).GetCenter()) - [80, 0, 0])
    liver.UpdatePipeline()
    print(f"Region on the abdomen's liver: {time_again(liver.GetClientSideObject()):.0f} ms")


if __name__ == "__main__":
    main()
