"""Tests the renderers in a real window, through ParaView's own controls."""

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


def load_when_saved(path, meanwhile=lambda: None):
    deadline = time.monotonic() + 120
    while not path.exists() and time.monotonic() < deadline:
        meanwhile()
        time.sleep(0.5)
    return np.load(path).astype(float)


@contextlib.contextmanager
def window(script, events):
    """Starts the GUI with `script`, plays the recorded `events`, and yields the output folder."""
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
            load_when_saved(folder / "picture")
            time.sleep(3)
            camera, picture = (
                load_when_saved(folder / "camera"),
                load_when_saved(folder / "picture"),
            )
        np.testing.assert_allclose(camera, [1.5, -8.5, 3.6])
        is_sky = np.abs(picture - [140, 173, 217]).max(axis=1) < 2
        self.assertGreater(is_sky.mean(), 0.1)

    def test_choosing_and_turning(self):
        with window("record_frames.py", "choose_shear_warp.xml") as folder:
            first, moving, last = self.turn(folder)
        is_foreground = np.abs(first - first[-1, 0]).max(axis=2) > 30
        self.assertGreater(is_foreground.mean(), 0.1)
        self.assert_unlike(first, last)
        self.assert_alike(moving, last, 40)
        self.assertFalse(np.array_equal(moving, last))

    def turn(self, folder):
        """Drags the camera, and returns a frame from before, during and after the drag."""
        first = load_when_saved(folder / "still")

        def drag():
            mouse("mouseup", 1, "mousemove", 760, 400, "mousedown", 1, "mousemove", 840, 430)

        load_when_saved(folder / "moving", drag)
        time.sleep(1)
        (folder / "still").unlink()
        mouse("mouseup", 1)
        last = load_when_saved(folder / "still")
        return first, load_when_saved(folder / "moving"), last


if __name__ == "__main__":
    support.main()
