"""Chooses Shear-Warp from the toolbar of a real window, and turns the volume with the mouse."""

import os
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

import support

HERE = Path(__file__).resolve().parent


def mouse(*arguments):
    subprocess.run(["xdotool", *map(str, arguments)], check=True)


def take(path, meanwhile=lambda: None):
    deadline = time.monotonic() + 120
    while not path.exists() and time.monotonic() < deadline:
        meanwhile()
        time.sleep(0.5)
    return np.load(path).astype(float)


class Window(support.TestCase):
    def test_choosing_and_turning(self):
        command = [
            support.ROOT / "scripts/paraview",
            "gui",
            "--dr",
            f"--script={HERE / 'record_frames.py'}",
            f"--test-script={HERE / 'choose_shear_warp.xml'}",
        ]
        with (
            tempfile.TemporaryDirectory() as folder,
            subprocess.Popen(command, env={**os.environ, "TROCAR_FRAMES": folder}) as gui,
        ):
            try:
                first, moving, last = self.turn(Path(folder))
            finally:
                gui.kill()
        self.assertGreater((np.abs(first - first[-1, 0]).max(axis=2) > 30).mean(), 0.1)
        self.assert_unlike(first, last)
        self.assert_alike(moving, last, 28)
        self.assertFalse(np.array_equal(moving, last))

    def turn(self, folder):
        first = take(folder / "still")

        def drag():
            mouse("mouseup", 1, "mousemove", 760, 400, "mousedown", 1, "mousemove", 840, 430)

        take(folder / "moving", drag)
        time.sleep(1)
        (folder / "still").unlink()
        mouse("mouseup", 1)
        last = take(folder / "still")
        return first, take(folder / "moving"), last


if __name__ == "__main__":
    support.main()
