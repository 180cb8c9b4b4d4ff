"""`./trocar python` and `./trocar demo`, past the build step."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from paraview import simple
from PIL import Image

import scans
import sites
import support


class Command(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def python(self, *arguments):
        command = [support.ROOT / "scripts/paraview", "python", *arguments]
        # This process has joined an MPI job of its own, which mpirun would try to join as well.
        clean = {k: v for k, v in os.environ.items() if not k.startswith(("OMPI", "PMIX", "ORTE"))}
        return subprocess.run(
            command, env=clean, cwd=self.folder, capture_output=True, text=True, check=False
        )

    def test_any_name_and_arguments_reach_the_script_and_its_status_comes_back(self):
        (self.folder / "my script").write_text(
            "import sys\nfrom paraview.simple import *\n"
            "Show(ShearWarpImage(Input=Wavelet()))\nRender()\nprint(sys.argv)\nsys.exit(3)\n"
        )
        arguments = ["my script", "--help", "", "$a b", "-n"]
        result = self.python(*arguments)
        self.assertEqual((result.returncode, result.stdout), (3, f"{arguments}\n"), result.stderr)

    def test_an_exception_fails(self):
        (self.folder / "broken.py").write_text("raise KeyError('lost')")
        result = self.python("broken.py")
        self.assertEqual(result.returncode, 1)
        self.assertIn("KeyError: 'lost'", result.stderr)

    @sites.needs_mpi
    def test_ranks(self):
        (self.folder / "ranks.py").write_text(
            "from paraview.simple import *\n"
            "print(servermanager.ActiveConnection.GetNumberOfDataPartitions())\n"
            "assert 'ShearWarpImage' in dir()\n"
        )
        result = self.python("-n", "2", "ranks.py")
        self.assertEqual((result.returncode, result.stdout), (0, "2\n"), result.stderr)
        (self.folder / "early.py").write_text("raise SystemExit(3)")
        self.assertEqual(self.python("-n", "2", "early.py").returncode, 3)

    @unittest.skipUnless(scans.HEAD_CT.exists(), "needs invesalius-examples")
    def test_the_demo_draws_the_head(self):
        result = self.python(support.ROOT / "scripts/demo.py", "-o", "new/folder")
        self.assertEqual(result.returncode, 0, result.stderr)
        pictures = list(self.folder.glob("new/folder/*.png"))
        self.assertEqual(len(pictures), 13)
        self.assertGreater(Image.open(self.folder / "new/folder/wound.gif").n_frames, 20)
        for state in ("head-ct", "wound"):
            simple.ResetSession()
            simple.LoadState(str(self.folder / f"new/folder/{state}.pvsm"))
            restored = support.screenshot(simple.GetRenderViews()[0], ImageResolution=[200, 200])
            self.assertGreater((restored[..., 0] > 150).mean(), 0.1)
        for path in pictures:
            self.assertGreater((support.read_png(path)[..., 0] > 100).mean(), 0.15, path)

    def test_the_demo_names_a_scan_that_it_cannot_read(self):
        (self.folder / "notes.nii").write_text("not a scan")
        result = self.python(support.ROOT / "scripts/demo.py", "notes.nii")
        self.assertEqual(result.returncode, 1)
        self.assertIn('Cannot read "notes.nii". It is not NIfTI', result.stderr)


if __name__ == "__main__":
    support.main()
