"""Runs in the GUI: evaluates what remote.py puts in a folder, and answers there."""

import os
import pickle
import time
import traceback
from pathlib import Path

from paraview import simple

folder = Path(os.environ["TROCAR_REMOTE"])
scope = {**vars(simple), "time": time}


def obey(*_):
    if not (folder / "order").exists():
        return
    *statements, last = (folder / "order").read_text().split("\n")
    (folder / "order").unlink()
    try:
        exec("\n".join(statements), scope)
        answer = pickle.dumps(eval(last, scope))
    except Exception:
        answer = pickle.dumps(RuntimeError(traceback.format_exc()))
    (folder / "next").write_bytes(answer)
    (folder / "next").replace(folder / "answer")


clock = simple.GetActiveViewOrCreate("RenderView").GetInteractor()
clock.AddObserver("TimerEvent", obey)
clock.CreateRepeatingTimer(50)
