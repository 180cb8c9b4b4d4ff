"""Runs a user's script inside pvpython or pvbatch as plain Python would; see scripts/paraview."""

import os
import sys
import threading
import time
import traceback
import types
from pathlib import Path

# Under MPI the other ranks wait for this, however early the script ends.
from paraview import simple


def run(arguments: list[str]) -> int:
    sys.argv = arguments
    sys.path.insert(0, str(Path(arguments[0]).resolve().parent))
    script = sys.modules["__main__"] = types.ModuleType("__main__")
    script.__file__ = arguments[0]
    try:
        exec(compile(Path(arguments[0]).read_bytes(), arguments[0], "exec"), vars(script))
    except SystemExit as request:
        if request.code is None or isinstance(request.code, int):
            return request.code or 0
        print(request.code, file=sys.stderr)
        return 1
    except Exception:
        traceback.print_exc()
        return 1
    return 0


def end_with(parent: str) -> None:
    """xvfb-run passes on no signals, so a killed command would leave the script running."""
    while os.path.exists(f"/proc/{parent}"):
        time.sleep(0.5)
    os._exit(1)


def main() -> None:
    threading.Thread(target=end_with, args=[os.environ.pop("TROCAR_PARENT")], daemon=True).start()
    ranks = int(os.environ.pop("TROCAR_RANKS", "1"))
    if simple.servermanager.ActiveConnection.GetNumberOfDataPartitions() != ranks:
        sys.exit("trocar: this ParaView was built without MPI. Leave out -n.")
    exchange = Path(os.environ.pop("TROCAR_EXCHANGE"))
    # ParaView's own streams lack much of what a file has.
    sys.stdin, sys.stdout, sys.stderr = sys.__stdin__, sys.__stdout__, sys.__stderr__
    status = run(os.fsdecode((exchange / "arguments").read_bytes()).split("\0")[:-1])
    # Leaving through sys.exit() with a view open would end ParaView 5.11 in an X error.
    (exchange / "status").write_text(str(status % 256))


if __name__ == "__main__":
    main()
