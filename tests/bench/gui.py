"""Measures the frame rate while the mouse drags tissue in a real ParaView window."""

import tempfile
import time

import numpy as np

import operation
import remote

COUNT_FRAMES = """
frames = []
def count(*_):
    pulls = FindSource('ChainMail1').GetProperty('Pulls').GetData()
    if not frames or frames[-1][1] != pulls:
        frames.append((time.perf_counter(), pulls))
GetRenderViews()[0].GetRenderWindow().AddObserver('EndEvent', count)"""
SET_SHADOWS = """
display = GetDisplayProperties(FindSource('ChainMail1'), GetRenderViews()[0])
display.ShearWarpShadows, display.ShearWarpAmbientOcclusion = {0}, {0} * 0.6
None"""


def frame_rate(window, start, offset, seconds=4):
    """Returns the frames a second, and the 95th percentile of the time between frames in ms.

    The mouse circles around the end of `offset`, in pixels from `start`, and moves every 4 ms. Only
    frames that show a new pull count.
    """
    start = window.pixel_of(start)
    window.press([start, start + np.array(offset) / 2])
    window.ask("frames.clear()")
    angles = np.arange(0, seconds, 0.004) * 2 * np.pi
    around = np.outer(0.7 + 0.3 * np.sin(angles), offset) + np.outer(np.cos(angles), [20, 0])
    places = window.on_screen(start + around)
    remote.xdotool(*(word for place in places for word in ("mousemove", *place, "sleep", 0.004)))
    times = np.array(window.ask("[when for when, _ in frames]"))
    remote.xdotool("mouseup", 1)
    time.sleep(1)
    return (len(times) - 1) / np.ptp(times), 1000 * np.quantile(np.diff(times), 0.95)


with tempfile.TemporaryDirectory() as folder, operation.head_in_window(folder) as window:
    size = np.array(window.ask("list(GetRenderViews()[0].ViewSize)"))
    window.fill_screen(*([1500, 1000] - size + [800, 600]))
    operation.cut_flap(window)
    window.ask(COUNT_FRAMES)
    print(f"Dragging in the window, view of {window.ask('list(GetRenderViews()[0].ViewSize)')}")
    window.choose("Pull")
    for name, start, offset in (
        ("flap", operation.GRAB, [0, -60]),
        ("cheek", (178, 60, 30), [-40, 0]),
    ):
        for shadows in (1, 0):
            window.ask(SET_SHADOWS.format(shadows))
            rate, slow = frame_rate(window, start, offset)
            window.keys("ctrl+z")
            case = f"{name}, {'with' if shadows else 'without'} shadows"
            print(f"{case:24}{rate:5.1f} frames a second; 95% within {slow:.0f} ms")
