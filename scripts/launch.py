"""Runs a user's script inside pvpython or pvbatch as plain Python would; see scripts/paraview."""

import os
import runpy
import sys
import traceback
from pathlib import Path


def run(arguments: list[str]) -> int:
    sys.argv = arguments
    sys.path.insert(0, str(Path(arguments[0]).resolve().parent))
    try:
        runpy.run_path(arguments[0], run_name="__main__")
    except SystemExit as request:
        if request.code is None or isinstance(request.code, int):
            return request.code or 0
        print(request.code, file=sys.stderr)
        return 1
    except Exception:
        traceback.print_exc()
        return 1
    return 0


def main() -> None:
    exchange = Path(os.environ.pop("TROCAR_EXCHANGE"))
    # ParaView's own streams lack much of what a file has.
    sys.stdin, sys.stdout, sys.stderr = sys.__stdin__, sys.__stdout__, sys.__stderr__
    status = run(os.fsdecode((exchange / "arguments").read_bytes()).split("\0")[:-1])
    # Leaving through sys.exit() with a view open would end ParaView 5.11 in an X error.
    (exchange / "status").write_text(str(status % 256))


if __name__ == "__main__":
    main()
