"""Runs site_jobs.py in other processes, and compares what they find with one that is alone."""

import importlib.util
import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from vtkmodules.vtkIOXML import vtkXMLImageDataReader, vtkXMLImageDataWriter

import site_jobs
import support

HAS_MPI = bool(importlib.util.find_spec("vtkmodules.vtkParallelMPI"))
needs_mpi = support.needs("MPI", HAS_MPI)


def can_move_surfaces():
    """Ranks send them as appended XML, which 5.11 cannot read with a recent Expat."""
    writer, reader = vtkXMLImageDataWriter(), vtkXMLImageDataReader()
    writer.SetInputData(support.lumps())
    writer.WriteToOutputStringOn()
    writer.Write()
    reader.ReadFromInputStringOn()
    reader.SetInputString(writer.GetOutputString())
    with site_jobs.quietly() as said:
        reader.Update()
    return not said.GetOutput()


def outside_mpi(**additions):
    """An environment for a new job. pvpython's own would make mpirun think itself nested."""
    own = ("OMPI_", "ORTE_", "PMIX_")
    return {name: text for name, text in os.environ.items() if not name.startswith(own)} | additions


def launch(ranks, *arguments, seconds=240, **environment):
    """With no ranks, in pvpython."""
    command = [support.ROOT / "scripts/paraview", "python", *(["-n", ranks] if ranks else [])]
    subprocess.run(
        [str(word) for word in (*command, *arguments)],
        env=outside_mpi(**environment),
        timeout=seconds,
        check=True,
    )


class TestCase(support.TestCase):
    def jobs_for(self, ranks):
        """Leaves out the views with surfaces, as a skip, if this ParaView cannot share those."""
        if ranks <= 1 or can_move_surfaces():
            return list(site_jobs.JOBS)
        with self.subTest("views with surfaces"):
            self.skipTest("needs a ParaView that can pass surfaces between ranks")
        return [name for name in site_jobs.JOBS if name not in ("volume_views", "traced_views")]

    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        site_jobs.write_inputs(cls.folder)
        cls.alone = cls.run_jobs(0)

    @classmethod
    def run_jobs(cls, ranks, *jobs, **environment):
        results = cls.folder / "results.npz"
        results.unlink(missing_ok=True)
        launch(ranks, site_jobs.__file__, cls.folder, results, *jobs, **environment)
        with np.load(results) as found:
            return {name: found[name].astype(float) for name in found}

    def assert_as_alone(self, found, jobs=site_jobs.JOBS):
        expected = {name: value for name, value in self.alone.items() if name.split(":")[0] in jobs}
        self.assertEqual(found.keys(), expected.keys())
        for name, value in expected.items():
            with self.subTest(name):
                if "views:" in name:
                    self.assert_alike(found[name], value, 50)
                    np.testing.assert_allclose(found[name], value, atol=24)  # a seam is 60
                elif name.startswith("pictures") or name.endswith(("mended", " picture")):
                    self.assertGreater(value.std(), 5)
                    np.testing.assert_allclose(found[name], value, atol=3)
                else:
                    np.testing.assert_allclose(found[name], value, rtol=1e-6, atol=1e-5)
