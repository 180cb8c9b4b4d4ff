"""The filters and the representation through pvserver."""

import os
import subprocess
import sys

from paraview import simple

import support

PVSERVER = os.path.join(os.environ.get("TROCAR_PARAVIEW", "/usr"), "bin/pvserver")


def draw():
    source = simple.Wavelet(Maximum=900)
    view = support.new_view(200, 160)
    view.UseFXAA = 0  # which ParaView applies otherwise through a server
    blade = simple.Plane(Origin=[2.5, -20, -20], Point1=[2.5, 20, -20], Point2=[2.5, -20, 20])
    pulled = simple.ChainMail(Input=source, CutSurface=blade, Pulls=[6, 0, 0, 5, 0, 0, 3])
    support.show(pulled, view).Shade = 1
    lamp = simple.Lamp(Position=[30, -40, 30], Color=[0.2, 1, 0.4])
    simple.Show(
        simple.MultiLight(Input=simple.Sphere(Center=[-8, -12, 0], Radius=6), Lights=lamp), view
    )
    support.aim(view, source, 30)
    return support.screenshot(view), support.output(simple.ShearWarpImage(Input=pulled)), *trace()


def trace():
    """The view is traced on the client, and then on the server."""
    scene = simple.NFFReader(FileName=str(support.ROOT / "scenes/lens.nff"))
    view = support.new_view(200, 160)
    view.UseFXAA = 0
    simple.Show(scene, view).RayTraceShadows = 0
    simple.Show(simple.Sphere(Center=[1, -1, 1], Radius=0.3), view)
    scene.ApplyCamera()
    near = support.screenshot(view)
    view.RemoteRenderThreshold = 0
    simple.Show(simple.MarchingSquares(Input=simple.Metaballs(Dimensions=[9, 9], Radius=0.1)), view)
    picture = simple.RayTrace(Input=scene, ImageSize=[80, 60])
    return near, support.screenshot(view), support.output(picture)


class Server(support.TestCase):
    def test_a_server_draws_the_same(self):
        local = draw()
        with subprocess.Popen([PVSERVER], stdout=subprocess.PIPE, text=True) as server:
            try:
                next(line for line in server.stdout if "Accepting" in line)
                self.assertTrue(simple.Connect("localhost"))
                remote = draw()
                simple.Connect()
            finally:
                server.terminate()
        for actual, expected in zip(remote, local, strict=True):
            self.assert_alike(actual, expected)


def run_in_private_network():
    """pvserver listens on every address, with no login."""
    private = ["unshare", "-rn", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
    if subprocess.run([*private, "true"], check=False).returncode:
        return support.SKIPPED
    again = [support.ROOT / "scripts/paraview", "python", __file__]
    environment = {**os.environ, "TROCAR_PRIVATE_NETWORK": "1"}
    return subprocess.run([*private, *again], env=environment, check=False).returncode


if __name__ == "__main__":
    if "TROCAR_PRIVATE_NETWORK" not in os.environ:
        sys.exit(run_in_private_network())
    support.main()
