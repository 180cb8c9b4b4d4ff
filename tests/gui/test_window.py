"""Clicks and drags in a real window."""

import contextlib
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


@contextlib.contextmanager
def window(script, events):
    """Gives the folder that `script` saves to."""
    command = [support.ROOT / "scripts/paraview", "gui", "--dr", f"--script={HERE / script}"]
    with tempfile.TemporaryDirectory() as folder:
        scene = str(support.ROOT / "scenes/still-life.nff")
        environment = {**os.environ, "TROCAR_FRAMES": folder, "TROCAR_SCENE": scene}
        with subprocess.Popen([*command, f"--test-script={HERE / events}"], env=environment) as gui:
            try:
                yield Path(folder)
            finally:
                gui.kill()


class Window(support.TestCase):
    def test_a_scenes_camera_button_and_its_picture(self):
        with window("open_scene.py", "trace_scene.xml") as folder:
            take(folder / "picture")
            time.sleep(3)
            camera, picture = take(folder / "camera"), take(folder / "picture")
        np.testing.assert_allclose(camera, [1.5, -8.5, 3.6])
        self.assertGreater((np.abs(picture - [140, 173, 217]).max(axis=1) < 2).mean(), 0.03)

    def test_choosing_and_turning(self):
        with window("record_frames.py", "choose_shear_warp.xml") as folder:
            first, moving, last = self.turn(folder)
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
