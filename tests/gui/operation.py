"""Performs the tutorial's operation, a scalp flap on the head CT, with the mouse."""

import contextlib

import numpy as np

import remote
import scans

# The incision above the left ear, and the point at which the flap is pulled, in millimetres.
ARC = [(196, 122 + 42 * np.sin(a), 86 + 44 * np.cos(a)) for a in np.linspace(-1.75, 1.75, 19)]
GRAB = (190, 122, 121)
VIEW_FROM_LEFT = """
view = GetRenderViews()[0]
view.CameraPosition, view.CameraFocalPoint = [560, 40, 200], [140, 112, 85]
view.CameraViewAngle = 29
view.StillRender()"""


def save_head(folder):
    path = f"{folder}/head-ct.nii.gz"
    scans.save_head_ct(path)
    return path


@contextlib.contextmanager
def head_in_window(folder):
    """Starts the GUI on the head, seen from the left and with the Cut tool chosen."""
    with remote.window(TROCAR_SCAN=save_head(folder)) as window:
        window.until("bool(FindSource('ChainMail1'))")
        window.settle()
        window.ask(VIEW_FROM_LEFT)
        yield window


def open_head(window, folder):
    """Brings a running GUI to the same state as head_in_window(), through File > Open."""
    window.open_file(save_head(folder))
    window.choose("Cut")
    window.ask(VIEW_FROM_LEFT)


def cut_flap(window):
    window.drag([window.pixel_of(point) for point in ARC])
    release_flap(window)


def release_flap(window):
    window.choose("Release")
    window.drag([window.pixel_of((199, 122, z)) for z in (88, 110, 143)])
