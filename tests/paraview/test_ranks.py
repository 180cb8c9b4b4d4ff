"""Every plugin under pvbatch."""

import os

import numpy as np

import scans
import sites
import support

HEAD = """
import ctypes, sys
import numpy as np
from paraview import simple
import site_jobs, support, wound

head = simple.OpenDataFile(sys.argv[1])
picture = simple.ShearWarpImage(Input=head)
found = {"picture": site_jobs.saved(picture)}
found["sent"] = [site_jobs.number(picture, name) for name in ("SentBytes", "RawBytes")]
found["threads"] = ctypes.CDLL("libgomp.so.1").omp_get_max_threads()
view = support.new_view(400, 400)
view.UseFXAA = 0
support.show(head, view, "bone").Shade = 1
support.aim(view, head, 30)
found["view"] = support.screenshot(view)
simple.Hide(head, view)
picture.Input = labelled = simple.CleanScan(Input=head, LabelTissues=1)
support.assign(picture, Preset="CT Surgery", ColorByTissue=1, **wound.DEPTH_CUES)
found["shadowed picture"] = site_jobs.saved(picture)
wound.style_with_depth(simple.Show(labelled, view), "CT Surgery")
found["shadowed view"] = support.screenshot(view)
np.savez(sys.argv[2], **found)
"""


@sites.needs_mpi
class Ranks(sites.TestCase):
    def test_any_number_of_ranks_gives_what_one_process_does(self):
        np.testing.assert_array_equal(self.alone["failures: reported"], [3, 1])
        for ranks in (1, 2, 3, 4):
            with self.subTest(ranks=ranks):
                jobs = self.jobs_for(ranks)
                self.assert_as_alone(self.run_jobs(ranks, *jobs), jobs)

    def test_a_group_is_refused_rather_than_cut_up(self):
        said = self.run_jobs(2, "groups")
        np.testing.assert_array_equal(said["groups: refusals"], 3)

    def draw_head(self, ranks, **environment):
        script, scan, results = (self.folder / name for name in ("head.py", "head.vti", "head.npz"))
        script.write_text(HEAD)
        support.write_image(scans.read_head_ct(), scan)
        sites.launch(ranks, script, scan, results, **environment)
        with np.load(results) as found:
            return dict(found)

    def test_the_head_ct_meets_its_targets(self):
        os.environ.pop("OMP_NUM_THREADS", None)
        one, two = self.draw_head(1), self.draw_head(2)
        four = self.draw_head(4, OMP_NUM_THREADS="3")
        for many in (two, four):
            for kind in ("", "shadowed "):
                np.testing.assert_allclose(many[f"{kind}picture"], one[f"{kind}picture"], atol=3)
                self.assert_alike(many[f"{kind}view"], one[f"{kind}view"], 50)
            self.assertTrue(0 < many["sent"][0] <= many["sent"][1] / 4, many["sent"])
        self.assertEqual(two["threads"], (len(os.sched_getaffinity(0)) + 1) // 2)
        self.assertEqual(four["threads"], 3)


if __name__ == "__main__":
    support.main()
