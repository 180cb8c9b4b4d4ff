"""Each way to install gives plugins that stock ParaView loads, and cores that C can use."""

import math
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import sites
import support

BUILD = Path(os.environ["TROCAR_BUILD"])
PARAVIEW = Path(os.environ.get("TROCAR_PARAVIEW", "/usr"))
NAMES = ("ChainMail", "MarchingSquares", "MultiLight", "RayTrace", "ScanReader", "ShearWarpImage")
PROBE = f"""
from paraview import simple
found = [name for name in {NAMES} if hasattr(simple, name)]
if found:
    simple.ShearWarpImage(Input=simple.ChainMail(Input=simple.Wavelet())).UpdatePipeline()
plugins = [row for row in open("/proc/self/maps") if "-paraview-" in row]
print(len(found), any({str(BUILD)!r} in row for row in plugins))
"""


def run(*command, **environment):
    environment = sites.outside_mpi(PV_PLUGIN_PATH="", LD_LIBRARY_PATH="") | environment
    result = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
    return result


class Install(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def assert_loads(self, python, **environment):
        """All plugins, and nothing from the build folder."""
        self.assertEqual(run(python, "-c", PROBE, **environment).stdout, f"{len(NAMES)} False\n")

    def test_into_a_prefix_of_its_own(self):
        prefix = self.folder / "my $prefix's"
        for _ in range(2):
            run(support.ROOT / "scripts/install", prefix)
        self.assert_loads(prefix / "bin/pvpython")
        self.assert_loads(prefix / "bin/pvpython", PV_PLUGIN_PATH=str(BUILD / "lib/trocar"))

        shutil.move(prefix, moved := self.folder / "moved")
        example, built = moved / "share/doc/trocar/examples/c", self.folder / "example"
        run("cmake", "-S", example, "-B", built, f"-DCMAKE_PREFIX_PATH={moved}")
        run("cmake", "--build", built)
        volume = float(run(built / "ball_volume").stdout.split()[0])
        self.assertAlmostEqual(volume / (4 / 3 * math.pi * 25**3), 1, delta=0.005)
        for language in ("c", "c++"):
            headers = (moved / "include/trocar").glob("*/*.h")
            run("cc", "-fsyntax-only", f"-I{moved}/include/trocar", "-x", language, *headers)

    def test_it_keeps_clear_of_another_paraview(self):
        (self.folder / "bin").mkdir()
        (self.folder / "bin/pvserver").write_text("another")
        with self.assertRaisesRegex(AssertionError, "is not the ParaView"):
            run(support.ROOT / "scripts/install", self.folder)
        self.assertEqual([path.name for path in self.folder.rglob("*")], ["bin", "pvserver"])

    def test_packages(self):
        kinds = "DEB;TGZ" if Path("/usr") == PARAVIEW and shutil.which("dpkg-shlibdeps") else "TGZ"
        run("cpack", "--config", BUILD / "CPackConfig.cmake", "-G", kinds, "-B", self.folder)
        for package in self.folder.glob("trocar-paraview*"):
            with self.subTest(package.name), tempfile.TemporaryDirectory() as root:
                if package.suffix == ".deb":
                    run("dpkg-deb", "-x", package, root)
                    self.assertIn("libteem", run("dpkg-deb", "-f", package, "Depends").stdout)
                else:
                    shutil.unpack_archive(package, root)
                (plugins,) = Path(root).glob("*/bin/plugins")
                self.assert_loads(PARAVIEW / "bin/pvpython", PV_PLUGIN_PATH=str(plugins))
        self.assertEqual(len(list(self.folder.glob("trocar-paraview*"))), len(kinds.split(";")))

    @support.needs(
        "a second ParaView", Path("/usr") != PARAVIEW and Path("/usr/bin/pvpython").exists()
    )
    def test_another_version_leaves_it_out(self):
        result = run("/usr/bin/pvpython", "-c", PROBE, PV_PLUGIN_PATH=str(BUILD / "lib/trocar"))
        self.assertEqual(result.stdout.split()[0], "0")
        self.assertIn("TrocarScan is built for ParaView", result.stderr)


if __name__ == "__main__":
    support.main()
