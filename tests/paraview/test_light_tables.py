"""Lights from CSV files and point sets."""

import itertools
import tempfile
from pathlib import Path

from numpy.testing import assert_allclose, assert_array_equal
from paraview import simple

import support
from support import latest, point_array

CLEAN = "x,y,z,red,green,blue,intensity,cone_angle\n0,0,3,1,0.5,0,0.75,8\n2,1,0,0,0,1,1,180\n"


class Tables(support.TestCase):
    def setUp(self):
        super().setUp()
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.paths = (Path(folder.name) / f"{i}.csv" for i in itertools.count())

    def table(self, text, **properties):
        path = next(self.paths)
        path.write_bytes(text.encode())
        return simple.CSVReader(FileName=[str(path)], **properties)

    def colors(self, lights):
        lit = simple.MultiLight(
            Input=simple.Sphere(ThetaResolution=30, PhiResolution=30), Lights=lights
        )
        result = latest(lit)
        return point_array(result, "Color").copy() if result.GetNumberOfPoints() else None

    def test_a_table_gives_what_lamps_do_however_it_was_saved(self):
        first = simple.Lamp(Position=[0, 0, 3], Color=[1, 0.5, 0], Intensity=0.75, ConeAngle=8)
        expected = self.colors(
            [first, simple.Lamp(Position=[2, 1, 0], Color=[0, 0, 1], ConeAngle=180)]
        )
        self.assertGreater(expected.std(), 20)
        header, *rows = CLEAN.splitlines()
        for text in (
            CLEAN,
            "\ufeff" + CLEAN.replace("\n", "\r\n"),
            CLEAN.replace("\n", "\r").upper(),
            CLEAN.replace("intensity", "intensity\u00a0"),
            CLEAN.replace(",", " , ").replace("cone_angle", "Cone Angle"),
            f"{header}\n\n{rows[0]}\n,,,,,,,\n{rows[1]}\n\n,,,,,,,",
            f'name,{header}\n"key, warm",{rows[0]}\n,{rows[1]}',
            CLEAN.replace(",", ";"),
            CLEAN.replace(",", "\t"),
            CLEAN.replace(",", ";").replace(".", ","),
            CLEAN.replace("0.5", '"0,5"').replace("0.75", '"0,75"'),
            "Theatre 2,,,,,,,\n" + CLEAN,
            "Lamps; first try\n\n" + CLEAN.replace(",", "\t"),
            CLEAN.replace("red,green,blue", "r,g,b").replace("cone_angle", "angle"),
            CLEAN.replace("x,y,z", "x [mm],y [mm],z [mm]").replace("angle", "angle (degrees)"),
        ):
            assert_array_equal(self.colors(self.table(text)), expected, repr(text))
        semicolons = self.table(CLEAN.replace(",", ";"), FieldDelimiterCharacters=";")
        assert_array_equal(self.colors(semicolons), expected)
        points = simple.TableToPoints(
            Input=self.table(CLEAN), XColumn="x", YColumn="y", ZColumn="z"
        )
        assert_array_equal(self.colors(points), expected)
        assert_array_equal(self.colors([first, self.table(f"{header}\n{rows[1]}")]), expected)

    def test_the_further_columns(self):
        lamp = simple.Lamp(Position=[1, 0, 2], FocalPoint=[0, 0.5, 0], Exponent=30)
        support.assign(lamp, Attenuation=[1, 0, 0.1], Ambient=[0.3, 0.3, 0.3])
        sun = simple.Lamp(Position=[0, 1, 0], Positional=0)
        names = "x,y,z,focal_x,focal_y,focal_z,cone_angle,exponent,quadratic_attenuation,ambient"
        text = f"{names},positional\n1,0,2,0,0.5,0,30,30,0.1,0.3,1\n0,1,0,0,0,0,0,0,0,0,0"
        assert_array_equal(self.colors(self.table(text)), self.colors([lamp, sun]))

    def test_plain_points_are_white_bulbs_and_a_transform_turns_a_lamp(self):
        bulb = simple.Lamp(Position=[1, 2, 3], ConeAngle=180)
        assert_array_equal(self.colors(simple.PointSource(Center=[1, 2, 3])), self.colors(bulb))
        turned = simple.Transform(Input=simple.Lamp(Position=[0, 0, 3], ConeAngle=7))
        turned.Transform.Rotate = [0, 90, 0]
        assert_allclose(
            self.colors(turned), self.colors(simple.Lamp(Position=[3, 0, 0], ConeAngle=7)), atol=1
        )

    def test_a_saved_lamp_loads_again(self):
        lamp, path = (
            simple.Lamp(Position=[1, 0, 2], FocalPoint=[0, 0.5, 0], ConeAngle=12),
            next(self.paths),
        )
        simple.SaveData(str(path), lamp)
        assert_array_equal(self.colors(simple.OpenDataFile(str(path))), self.colors(lamp))

    def test_lights_change_with_time_on_a_surface_that_does_not(self):
        files = [self.table(f"x,y,z,intensity\n0,0,9,{i + 1}").FileName[0] for i in range(3)]
        lit = simple.MultiLight(Input=simple.Sphere(), Lights=simple.CSVReader(FileName=files))
        for time in (0, 2, 1):
            lit.UpdatePipeline(time)
            self.assertAlmostEqual(lit.PointData["Irradiance"].GetRange()[1], time + 1, places=4)

    def test_errors_name_the_row_and_the_column(self):
        for text, words in (
            (CLEAN.replace("2,1,0", "2,,0"), 'Row 2 of the lights has no value in the column "y"'),
            (
                CLEAN.replace(",180", ""),
                'Row 2 of the lights has no value in the column "cone_angle"',
            ),
            (
                CLEAN.replace("0.75", "dim"),
                'Row 1 of the lights has "dim" in the column "intensity"',
            ),
            (
                CLEAN.replace("0.75", "2 W"),
                'Row 1 of the lights has "2 W" in the column "intensity"',
            ),
            (CLEAN.replace("0.75", "nan"), '"nan" in the column "intensity"'),
            (CLEAN.replace("0.75", "-1"), '"-1" in the column "intensity"'),
            (CLEAN.replace("0.5", "128"), '"128" in the column "green". Give a number from 0 to 1'),
            (
                CLEAN.replace("0,0,3", "0,0,0"),
                "Row 1 of the lights cannot be used: its focal point",
            ),
            ("0,0,3", "has no rows"),
            (CLEAN.replace("blue", "bleu"), 'no column "blue"'),
            (CLEAN.replace("intensity", "X"), 'two columns for "x"'),
            (CLEAN.replace("0.75", "0,75"), "Row 1 of the lights has more numbers than there are"),
            (CLEAN.replace(",", ";").replace("0.75", "1,250"), '"1,250" in the column "intensity"'),
        ):
            with self.assert_reports(words):
                self.assertIsNone(self.colors(self.table(text)))


if __name__ == "__main__":
    support.main()
