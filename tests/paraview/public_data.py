"""The public test files, which are not part of the project. TROCAR_DATA names their folder."""

import atexit
import functools
import shutil
import tarfile
import tempfile
import unittest
from pathlib import Path

import support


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
