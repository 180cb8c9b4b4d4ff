"""Times shear-warp across MPI ranks.

usage: ranks.py [speedup | traffic | footprint | link]
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

import scans
import sites
import support

HERE = Path(__file__).resolve().parent
ONE_THREAD = {"OMP_NUM_THREADS": "1", "LP_NUM_THREADS": "1"}


def run(ranks, task, scan):
    results = scan.with_name("results.json")
    sites.launch(ranks, HERE / "ranks_job.py", task, scan, results, seconds=1200, **ONE_THREAD)
    return json.loads(results.read_text())


def write_head(folder, shape=None):
    """Writes the head CT, enlarged to `shape` by repeating voxels, and returns its path."""
    head = scans.read_head_ct()
    if shape:
        voxels = support.voxels(head)
        spacing = np.multiply(head.GetSpacing(), voxels.shape[::-1]) / shape
        picks = (
            np.arange(new) * old // new for new, old in zip(shape[::-1], voxels.shape, strict=True)
        )
        head = scans.make_image(voxels[np.ix_(*picks)], tuple(spacing))
    support.write_image(head, folder / "head.vti")
    return folder / "head.vti"


def speedup(folder):
    print("A rank has one thread. The filter on one rank, and its speedup on two with LZO and")
    print("without; then the view on one rank, and its speedup on two.")
    for name, shape in (("head CT", None), ("512^3", (512, 512, 512))):
        scan = write_head(folder, shape)
        one, two = run(1, "all", scan), run(2, "all", scan)
        for case, alone in one.items():
            ratios = [alone["LZO"][0] / two[case][codec][0] for codec in ("LZO", "None")]
            print(
                f"{name:8} {case:13} {alone['LZO'][0]:6.1f} ms  {ratios[0]:.2f}x  {ratios[1]:.2f}x"
                f"   {alone['view']:6.1f} ms  {alone['view'] / two[case]['view']:.2f}x"
            )


def traffic(folder):
    print("Head CT: RawBytes, and the fraction of it that is sent without LZO and with it")
    scan = write_head(folder)
    for ranks in (2, 4):
        for case, found in run(ranks, "filter", scan).items():
            (_, packed, raw), plain = found["LZO"], found["None"][1]
            print(
                f"{ranks} ranks  {case:13} {raw / 1e6:5.1f} MB",
                f" {plain / raw:.3f}  {packed / raw:.3f}",
            )


def footprint(folder):
    scan = write_head(folder, (512, 512, 1000))
    (one,), four = run(1, "memory", scan), run(4, "memory", scan)
    fractions = ", ".join(f"{peak / one:.0%}" for peak in four)
    print(
        f"512x512x1000, peak memory beyond ParaView's: one rank {one:.0f} MB; of four {fractions}"
    )


def link(folder):
    print("Head CT, two ranks of one thread over 100 Mbit/s: without LZO and with it")
    scan, results = write_head(folder), folder / "results.json"
    command = [HERE / "slow_link", HERE / "ranks_job.py", "filter", scan, results]
    if subprocess.run(command, env=sites.outside_mpi(**ONE_THREAD), check=False).returncode:
        print("This kernel does not allow a shaped link between network namespaces.")
        return
    for case, found in json.loads(results.read_text()).items():
        print(f"{case:13} {found['None'][0]:6.1f} ms  {found['LZO'][0]:6.1f} ms")


if __name__ == "__main__":
    for bench in (speedup, traffic, footprint, link):
        if sys.argv[1:] in ([], [bench.__name__]):
            with tempfile.TemporaryDirectory() as temporary:
                bench(Path(temporary))
