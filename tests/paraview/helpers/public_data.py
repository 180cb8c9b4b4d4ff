"""The public test files, which are not part of the project. TROCAR_DATA names their folder."""

import atexit
import functools
import shutil
import tarfile
import tempfile
import unittest
from pathlib import Path

from paraview import simple

import support

ARCHIVES = {
    "chest": ("chest.tar.xz", ""),
    "liver": ("liver.tar.xz", ""),
    "abdomen": ("organs/abdomen.tar.xz", "ct"),
    "abdomen labels": ("organs/abdomen.tar.xz", "labels.nii.gz"),
    "thigh": ("thigh.tar.xz", "CT/image"),
    "PET": ("thigh.tar.xz", "PET/image"),
}


def needs(name):
    return unittest.skipUnless((support.DATA / name).exists(), f"needs {name} in TROCAR_DATA")


@functools.cache
def unpack(name):
    """Gives the folder that an archive holds."""
    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder)
    with tarfile.open(support.DATA / name) as archive:
        archive.extractall(folder)
    return Path(folder) / Path(name).name.removesuffix(".tar.xz")


def open_scan(name, **properties):
    """`name` is one of ARCHIVES, or a file among the clinical scans."""
    path = support.DATA / "clinical" / name
    if name in ARCHIVES:
        path = unpack(f"clinical/{ARCHIVES[name][0]}") / ARCHIVES[name][1]
    return simple.ScanReader(FileName=str(path), **properties)
