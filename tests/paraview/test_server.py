"""Every plugin from a pvpython client of pvserver."""

import servers
import site_jobs
import sites
from servers import PORT, server


@servers.needs_private_network
class Server(sites.TestCase):
    def check_all_jobs(self, ranks):
        with server(ranks):
            jobs = self.jobs_for(ranks)
            self.assert_as_alone(self.run_jobs(0, *jobs, TROCAR_SERVER=PORT), jobs)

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


if __name__ == "__main__":
    servers.main_in_private_network(__file__)
