"""Segmentations, structure sets and PET: opening them, and putting them on a scan."""

import csv
import random
import re
import tempfile
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from paraview import simple

import label_files
import scan_files
import scans
import site_jobs
import support
from label_files import MASKS, NAMES, PET
from support import field, label_rows, latest, voxels

VOXEL_ML = np.linalg.det(scan_files.OBLIQUE[:, :3]) / 1000
ALL_LABELS = np.select([MASKS[2], MASKS[1], MASKS[3]], [2, 1, 3])
TABLES = {
    "labels.tsv": "1\tleft kidney\n3\trib 5\n",
    "labels.TSV": "\ufeffindex\tname\tcolor\r\n1\tleft kidney\t#ff0033\r\n\r\n3\trib 5\t#000000",
    "labels.csv": 'My organs\nLabel;Name;R;G;B\n1; "left kidney" ;255;0;51\n;;;;\n3;rib 5;0;0;0\n',
    "labels.CSV": "Label,Name,Volume,Mean,Minimum,Maximum\r1,left kidney,2,3,4,5\r3,rib 5,1,1,1,1",
    "labels.TXT": ",id,name\n0,1,left kidney\n1,3,rib 5\n",
    "labels.CTBL": "Name,Green,Blue,Red,ID\nleft kidney,0,51,255,1.0\nrib 5,0,0,0,3.0\n",
    "labels.ctbl": "# Slicer\n0 none 0 0 0 0\n1 left kidney 255 0 51 255\n3  rib 5  0 0 0 255\n",
    "labels.txt": '# SNAP\n  1  255  0  51  1 1 1  "left kidney"\n    3 0 0 0 1 1 1 "rib 5"\n',
}


class Overlays(support.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        label_files.write(cls.folder)

    def open(self, name, **properties):
        return simple.ScanReader(FileName=str(self.folder / name), **properties)

    def overlay(self, name, **properties):
        return simple.AddOverlay(Input=self.open("ct"), Source=self.open(name), **properties)

    def test_every_form_gives_the_masks_with_their_names_and_true_volumes(self):
        values = scan_files.values(scan_files.OBLIQUE)
        segmentations = ("binary", "padded", "deflated", "fractional", "rle", "nested")
        for name in (*(f"{each}.dcm" for each in segmentations), "alone"):
            with self.subTest(name):
                overlay = self.overlay(name)
                assert_array_equal(voxels(latest(overlay), "Labels"), ALL_LABELS)
                assert_allclose(field(latest(overlay), "LabelColors")[:, 1:4], 1, atol=0.01)
                self.assertEqual(support.label_names(latest(overlay)), list(NAMES.values()))
                for label, row in label_rows(overlay).items():
                    own = values[MASKS[label]]
                    expected = own.size * VOXEL_ML, own.mean(), own.min(), own.max()
                    assert_allclose(row[1:], expected, rtol=1e-5)

    def test_a_segmentation_opens_in_layers_and_a_wide_label_map_as_it_is(self):
        layers = voxels(latest(self.open("binary.dcm")))
        for label, mask in MASKS.items():
            assert_array_equal((layers == label).any(-1), mask)
        assert_array_equal(
            voxels(latest(self.overlay("map.dcm")), "Labels"), MASKS[1] + 700 * MASKS[3]
        )

    def test_frames_of_two_thicknesses_leave_no_stripes(self):
        found = voxels(latest(self.overlay("thick.dcm")), "Labels")
        assert_array_equal(found.any((1, 2)), [1, 1, 1, 1, 1, 1, 1, 1, 1])

    def test_one_reader_goes_from_an_image_to_outlines_and_back(self):
        reader = simple.OpenDataFile(str(self.folder / "nested.dcm"))
        for name, kind in (("nested.dcm", "PolyData"), ("ct", "ImageData"), ("alone", "PolyData")):
            reader.FileName = str(self.folder / name)
            self.assertEqual(latest(reader).GetClassName(), f"vtk{kind}")

    def test_names_stay_text_in_a_saved_table(self):
        simple.SaveData(
            str(self.folder / "table.csv"), simple.OutputPort(self.overlay("binary.dcm"), 1)
        )
        with (self.folder / "table.csv").open(encoding="utf-8") as table:
            names = [row["Name"] for row in csv.DictReader(table)]
        self.assertEqual(names, [NAMES[1], "'=1+1, 'tumour'", NAMES[3]])

    def test_another_frame_of_reference_or_place_is_refused(self):
        overlay = self.overlay("foreign.dcm")
        with self.assert_reports("another frame of reference"):
            self.assertEqual(latest(overlay).GetNumberOfPoints(), 0)
        overlay.IgnoreFrameOfReference = 1
        assert_array_equal(voxels(latest(overlay), "Labels"), ALL_LABELS)
        overlay.Source = simple.Wavelet(WholeExtent=[500, 510, 0, 9, 0, 9])
        with self.assert_reports("wholly outside"):
            latest(overlay)

    def test_damaged_files_get_an_error_or_open(self):
        with self.assert_reports("cut short"):
            latest(self.open("short.dcm"))
        chance, path = random.Random(3), self.folder / "damaged/file.dcm"
        path.parent.mkdir()
        for trial in range(60):
            data = bytearray(
                (self.folder / chance.choice(["binary.dcm", "nested.dcm"])).read_bytes()
            )
            place = chance.randrange(500, len(data) - 600)
            data[place : None if trial % 2 else place + 2] = (
                b"" if trial % 2 else chance.randbytes(2)
            )
            path.write_bytes(data)
            with site_jobs.quietly() as said:
                opened = latest(self.open(path)).GetNumberOfPoints() > 0
            self.assertEqual(opened, "Cannot read" not in said.GetOutput())
            self.assertFalse(opened and trial % 2, f"{place} bytes of a file were opened")

    def test_tables_as_people_save_them_name_a_label_map(self):
        path = self.folder / "tables/labels.nii.gz"
        path.parent.mkdir()
        simple.SaveData(str(path), self.overlay("binary.dcm"), Scalars=["POINTS", "Labels"])
        self.assertEqual(
            [row[0] for row in label_rows(self.overlay(path)).values()],
            ["Label 1", "Label 2", "Label 3"],
        )
        for name, text in TABLES.items():
            with self.subTest(name):
                (table := path.with_name(name)).write_bytes(text.encode())
                found = latest(self.overlay(path))
                table.rename(path.with_name("chosen"))
                self.assertEqual(support.label_names(found), ["left kidney", "Label 2", "rib 5"])
                is_coloured = np.allclose(field(found, "LabelColors")[0, 1:4], [1, 0, 0.2])
                self.assertEqual(is_coloured, "51" in text or "#ff" in text)
        chosen = self.open(path, LabelTable=str(path.with_name("chosen")))
        self.assertEqual(support.label_names(latest(chosen)), ["left kidney", "rib 5"])
        path.with_name("labels.csv").write_text('1,"the ""big"", red one"\n2,2" lesion\n3,T1\\node')
        names = support.label_names(latest(self.open(path)))
        self.assertEqual(names, ['the "big", red one', '2" lesion', "T1\\node"])
        path.with_name("labels.csv").write_text("1;Hüfte", encoding="latin-1")
        with self.assert_reports("not UTF-8"):
            latest(self.open(path))
        with self.assert_reports("No row of its label table"):
            latest(self.open(path, LabelTable=str(support.ROOT / ".clang-format")))

    def test_pet_becomes_suv_where_the_header_allows(self):
        decayed = PET["dose"] * 0.5 ** (PET["minutes"] * 60 / PET["half_life"])
        suv = PET["value"] * PET["weight"] * 1000 / decayed
        for name in ("pet", "pet at midnight", "pet exported later", "pet without weight"):
            with self.subTest(name):
                found = latest(self.overlay(name))
                peak, unit = (PET["value"], "Bq/ml") if "without" in name else (suv, "SUV")
                assert_allclose(voxels(found, "Overlay"), MASKS[2] * peak, atol=peak * 1e-4)
                self.assertEqual(
                    found.GetFieldData().GetAbstractArray("OverlayUnit").GetValue(0), unit
                )

    def test_a_state_without_the_property_keeps_its_becquerels(self):
        self.open("pet")
        simple.SaveState(str(state := self.folder / "pet.pvsm"))
        newer = state.read_text()
        older = re.sub(r'<Property name="ConvertToSUV".*?</Property>', "", newer, flags=re.DOTALL)
        for text, converts in ((newer, True), (older, False)):
            state.write_text(text)
            support.clear_session()
            simple.LoadState(str(state))
            (reader,) = simple.GetSources().values()
            self.assertEqual(voxels(latest(reader)).max() != PET["value"], converts)

    def test_the_filter_and_the_view_draw_and_hide_labels(self):
        overlay = self.overlay("binary.dcm")
        red = [n for label in MASKS for n in (label, 1, 0, 0, 1)]
        clear = {"OpacityPoints": [0, 0], "ColorPoints": [0, 0, 0, 0]}
        picture = simple.ShearWarpImage(Input=overlay, ImageSize=[90, 90], **clear)
        view = support.new_view(90, 90)
        display = support.show(overlay, view, "bone")
        display.ScalarOpacityFunction.Points = [-1024, 0, 0.5, 0, 3071, 0, 0.5, 0]
        self.assertEqual(display.ColorArrayName[1], "Values")
        simple.ResetCamera(view)
        for target, prefix, draw in (
            (picture, "", lambda: support.premultiplied(support.output(picture))),
            (display, "ShearWarp", lambda: support.screenshot(view)),
        ):
            self.assertGreater(draw()[..., 2].max(), 100)
            setattr(target, f"{prefix}LabelColors", red)
            self.assertGreater((draw()[..., 0] - draw()[..., 2]).max(), 100)
            setattr(target, f"{prefix}LabelColors", [n * (i % 5 < 4) for i, n in enumerate(red)])
            self.assertEqual(draw().max(), 0)
            support.assign(target, **{f"{prefix}LabelColors": [], f"{prefix}OverlayArray": "None"})
            self.assertEqual(draw().max(), 0)
        picture.OverlayArray = "Nonesuch"
        with self.assert_reports("no array named"):
            latest(picture)

    def test_a_pull_carries_labels_and_a_stiff_label_keeps_its_shape(self):
        labels = np.zeros((12, 12, 41), "u1")
        labels[..., 14:27] = 9
        bar = scans.as_source(scans.make_image(np.full(labels.shape, 40, "i2")))
        overlay = simple.AddOverlay(Input=bar, Source=scans.as_source(scans.make_image(labels)))
        pulled = simple.ChainMail(
            Input=overlay, Model="Elastic", Materials=[0, 3, 0.2], Anchor="None"
        )
        support.assign(
            pulled, NodeStride=[1, 1, 1], Pins=[0, 5.5, 5.5, 9], Pulls=[40, 5.5, 5.5, 8, 0, 0, 9]
        )

        def length():
            moved = voxels(latest(pulled), "Labels")
            self.assertEqual(set(np.unique(moved)), {0, 9})
            return (moved == 9).sum(2).max()

        self.assertGreaterEqual(length(), 16)
        pulled.LabelMaterials = [9, 300, 0.2]
        self.assertLessEqual(length(), 14)
        self.assertEqual(support.label_names(latest(pulled)), ["Label 9"])


if __name__ == "__main__":
    support.main()
