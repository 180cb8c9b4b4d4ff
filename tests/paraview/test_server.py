"""Every plugin from a pvpython client of pvserver."""

import contextlib
import os
import subprocess
import sys

import site_jobs
import sites
import support

PVSERVER = os.path.join(os.environ.get("TROCAR_PARAVIEW", "/usr"), "bin/pvserver")
PORT = "11111"


@contextlib.contextmanager
def server(ranks):
    mpirun = ["mpirun", "--bind-to", "none", "--oversubscribe", "--allow-run-as-root", "-n"]
    command = [*([*mpirun, str(ranks)] if ranks > 1 else []), PVSERVER, f"--server-port={PORT}"]
    with subprocess.Popen(
        command, env=sites.outside_mpi(), stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            next(line for line in process.stdout if "Accepting" in line)
            yield
        finally:
            process.terminate()


class Server(sites.TestCase):
    def check_all_jobs(self, ranks):
        with server(ranks):
            self.assert_as_alone(self.run_jobs(0, TROCAR_SERVER=PORT))

    def check_a_client_without_plugins(self, ranks):
        jobs = [job.__name__ for job in site_jobs.FILTERS]
        bare = {"TROCAR_BUILD": str(self.folder), "PV_PLUGIN_PATH": ""}
        with server(ranks):
            self.assert_as_alone(self.run_jobs(0, *jobs, TROCAR_SERVER=PORT, **bare), jobs)

    def test_a_serial_server(self):
        self.check_all_jobs(1)

    def test_filters_and_readers_need_only_the_server(self):
        self.check_a_client_without_plugins(1)

    @sites.needs_mpi
    def test_a_parallel_server(self):
        self.check_all_jobs(3)

    @sites.needs_mpi
    def test_filters_and_readers_need_only_a_parallel_server(self):
        self.check_a_client_without_plugins(2)


def run_in_private_network():
    """pvserver listens on every address, with no login."""
    private = ["unshare", "-rn", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
    if subprocess.run([*private, "true"], check=False).returncode:
        return support.SKIPPED
    again = [support.ROOT / "scripts/paraview", "python", __file__]
    environment = sites.outside_mpi(TROCAR_PRIVATE_NETWORK="1")
    return subprocess.run([*private, *again], env=environment, check=False).returncode


if __name__ == "__main__":
    if "TROCAR_PRIVATE_NETWORK" not in os.environ:
        sys.exit(run_in_private_network())
    support.main()
