"""Times frames and a drag on a quiet machine, beside a busy program, and on one core."""

import os
import subprocess
import time

import numpy as np
from paraview import simple

import scans
import support
import wound


def mean_ms(step, count=60):
    """Returns the mean time of `step`, after five calls that warm it up."""
    times = []
    for number in range(count):
        start = time.perf_counter()
        step(number)
        times.append(1000 * (time.perf_counter() - start))
    return np.mean(times[5:])


def main():
    head = scans.as_source(scans.read_head_ct())
    flap = wound.open_flap(head)

    def orbit(quality):
        picture = simple.ShearWarpImage(Input=head, Quality=quality, Backend="CPU")
        return lambda n: (support.aim(picture, head, 6 * n), picture.UpdatePipeline())

    def drag(number):
        flap.Progress = 0.5 + number / 200
        flap.UpdatePipeline()

    steps = {"Interactive": orbit("Interactive"), "Still": orbit("Still"), "drag": drag}
    quiet = {name: min(mean_ms(step), mean_ms(step)) for name, step in steps.items()}
    print("quiet:", ", ".join(f"{name} {ms:.1f} ms" for name, ms in quiet.items()))

    def report(case):
        print(case, ", ".join(f"{n} {mean_ms(s) / quiet[n]:.1f}x" for n, s in steps.items()))

    with subprocess.Popen(["sh", "-c", "while :; do :; done"]) as busy_program:
        try:
            report("beside a busy program:")
        finally:
            busy_program.kill()
    core = min(os.sched_getaffinity(0))
    for thread in os.listdir("/proc/self/task"):
        os.sched_setaffinity(int(thread), {core})
    report("all threads on one core:")


if __name__ == "__main__":
    main()
