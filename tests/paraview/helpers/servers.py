"""Starts pvserver, which listens on every address with no login, where nobody can reach it."""

import contextlib
import os
import subprocess
import sys
import unittest

import sites
import support

PVSERVER = os.path.join(os.environ.get("TROCAR_PARAVIEW", "/usr"), "bin/pvserver")
PORT = "11111"
IS_PRIVATE = "TROCAR_PRIVATE_NETWORK" in os.environ
needs_private_network = unittest.skipUnless(IS_PRIVATE, "needs a network namespace")


@contextlib.contextmanager
def server(ranks, program=PVSERVER, **environment):
    assert IS_PRIVATE
    mpirun = ["mpirun", "--bind-to", "none", "--oversubscribe", "--allow-run-as-root", "-n"]
    command = [*([*mpirun, str(ranks)] if ranks > 1 else []), program, f"--server-port={PORT}"]
    with subprocess.Popen(
        command, env=sites.outside_mpi(**environment), stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            next(line for line in process.stdout if "Accepting" in line)
            yield
        finally:
            process.terminate()


def main_in_private_network(script):
    private = ["unshare", "-rn", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
    if IS_PRIVATE or subprocess.run([*private, "true"], check=False).returncode:
        support.main()
    again = [support.ROOT / "scripts/paraview", "python", script, *sys.argv[1:]]
    environment = sites.outside_mpi(TROCAR_PRIVATE_NETWORK="1")
    sys.exit(subprocess.run([*private, *again], env=environment, check=False).returncode)
