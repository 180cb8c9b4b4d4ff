"""Other programs that judge what Trocar saves."""

import re
import subprocess


def said_by(*command):
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    return done.stdout + done.stderr


def dicom_errors(path):
    said = said_by("dciodvfy", path)
    assert "RTStructureSet" in said, said
    return [line for line in said.splitlines() if line.startswith("Error")]


def mesh_repairs(path):
    """Returns what admesh would repair in an STL file, and its number of parts."""
    said = said_by("admesh", path)
    kinds = (
        "Total disconnected facets|Degenerate facets|Edges fixed|Facets (?:removed|added|reversed)"
    )
    counts = re.findall(rf"({kinds}|Backwards edges|Normals fixed) *: *(\d+)", said)
    assert len(counts) == 8, said
    parts = int(re.search(r"Number of parts *: *(\d+)", said)[1])
    return {kind: int(count) for kind, count in counts if int(count)}, parts


def rasterise(structures, grid, folder):
    """Has plastimatch write each structure's mask into `folder`, on a NIfTI file's grid."""
    options = "--input", structures, "--fixed", grid, "--output-prefix", f"{folder}/"
    subprocess.run(["plastimatch", "convert", *options], check=True, capture_output=True)
