"""Shear-Warp against ParaView's own Volume representation, with the same properties."""

import unittest

from paraview import simple

import scans
import support

MR = support.DATA / "volumes/MR_head.nii.gz"


class StockVolume(support.TestCase):
    def compare(self, display, view, decibels):
        display.Representation = "Volume"
        stock = support.screenshot(view)
        display.Representation = "Shear-Warp"
        return self.assert_alike(support.screenshot(view), stock, decibels)

    @unittest.skipUnless(MR.exists(), "needs TROCAR_DATA")
    def test_an_mr_that_fills_the_view(self):
        source = scans.as_source(support.upright(support.latest(scans.open_scan(MR))))
        view = support.new_view(400, 400)
        display = simple.Show(source, view, VolumeRenderingMode="GPU Based")
        display.SetRepresentationType("Shear-Warp")
        for points in (None, [0, 0, 0.5, 0, 60, 0, 0.5, 0, 200, 0.3, 0.5, 0, 512, 0.8, 0.5, 0]):
            if points:
                display.ScalarOpacityFunction.Points = points
            for shade, decibels in ((0, 35), (1, 28)):
                display.Shade = shade
                for degrees in (20, 135):
                    support.aim(view, source, degrees, zoom=1.5)
                    print(f"shade {shade}: {self.compare(display, view, decibels):.1f} dB")

    def test_cropping_curved_maps_and_highlights(self):
        source = scans.as_source(support.lumps())
        view = support.new_view(200, 200)
        support.aim(view, source, 50)
        display = support.show(source, view)
        display.VolumeRenderingMode = "GPU Based"
        display.LookupTable.ColorSpace = "Diverging"
        display.ScalarOpacityFunction.Points = [-900, 0, 0.8, 0.5, 900, 0.3, 0.5, 0]
        self.compare(display, view, 38)
        support.assign(display, Shade=1, Specular=0.4, SpecularPower=20, Diffuse=0.6)
        self.compare(display, view, 30)
        support.assign(
            display,
            Shade=0,
            UseCropping=1,
            CroppingOrigin=[-8, -5, -6],
            CroppingScale=[0.4, 0.5, 0.5],
        )
        self.compare(display, view, 33)

    def test_translucent_surfaces_before_around_and_behind_it(self):
        source = scans.as_source(support.lumps())
        view = support.new_view(200, 200)
        support.aim(view, source, 0)
        display = support.show(source, view)
        display.VolumeRenderingMode = "GPU Based"
        plane = simple.Plane(Origin=[-9, 0, -9], Point1=[9, 0, -9], Point2=[-9, 0, 9])
        moved = simple.Transform(Input=plane)
        simple.Show(moved, view, Opacity=0.7, DiffuseColor=[0, 0.4, 1])
        for y in (-25, -6, 25):
            moved.Transform.Translate = [0, y, 0]
            self.compare(display, view, 35)
        second = simple.Plane(Origin=[-3, -28, -3], Point1=[12, -28, -3], Point2=[-3, -28, 12])
        simple.Show(second, view, Opacity=0.5, DiffuseColor=[1, 1, 0])
        moved.Transform.Translate = [0, -25, 0]
        self.compare(display, view, 35)
        shell = simple.Sphere(Center=[-4, -40, 0], Radius=8, ThetaResolution=40, PhiResolution=40)
        simple.Show(shell, view, Opacity=0.4, DiffuseColor=[0, 1, 0])
        self.compare(display, view, 33)


if __name__ == "__main__":
    support.main()
