"""Tests the toolbar by doing a clinician's whole job with the mouse in a real window."""

import subprocess
import tempfile
import unittest
from pathlib import Path
from xml.sax.saxutils import quoteattr

import numpy as np
from paraview import simple

import label_files
import operation
import remote
import scan_files
import scans
import servers
import sites
import support

# These snippets run inside the GUI, through Window.ask().
TABLES = """
chain = FindSource('ChainMail1')
{name: list(chain.GetProperty(name)) for name in ('Incisions', 'Releases', 'Pulls', 'Pins')}"""
SLICE_COLORS = """
display = GetDisplayProperties(FindSource('CleanScan1'), GetRenderViews()[1])
list(display.LookupTable.RGBPoints)"""
PLAIN_VIEW = """
view = GetRenderViews()[0]
view.OrientationAxesVisibility = view.UseColorPaletteForBackground = view.UseLight = 0
view.Background = [0, 0, 0]
AddLight(view).Coords = "Ambient"  # a headlight
None"""
MEASURED = """
table = servermanager.Fetch(FindSource('Region1'), idx=1)
[table.GetValueByName(0, name).ToDouble() for name in ('Area', 'Diameter', 'Mean')]"""
SHOWN = """
def shows(view, source):
    display = view.FindRepresentation(source.SMProxy, 0)
    return display and display.GetProperty('Visibility').GetElement(0)
[{name for (name, _), s in GetSources().items() if shows(v, s)} for v in GetRenderViews()]"""
LEGENDS = """
shown = [r for v in GetRenderViews() for r in v.Representations if r.Visibility]
[r.Title for r in shown if 'ScalarBar' in r.GetXMLName()]"""
CROP = """
display = GetDisplayProperties(FindSource('CleanScan1'))
display.UseCropping, display.CroppingScale = 1, [2, 2, 2]
None"""
MARKS = "OutputPort(FindSource('ChainMail1'), 2)"
OPERATED = """
source = GetActiveSource()
while hasattr(source, 'Input'):
    source = source.Input
source.FileName"""
# Writes then fail after 8 kB, as on a full disk.
SMALL_DISK = """
import resource, signal
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_FSIZE, (8000, 8000))"""
OVERLAY_MENU = (137, 132)  # the arrow of that button, on the screen
WINDOW = "pqClientMainWindow"
SMALL = {"ImageResolution": [400, 480]}
BRAIN_AREA = 16200  # in square millimetres, on the middle axial slice, which is 1.5 mm thick
SAME = 45  # the PSNR, in decibels, of pictures that should be the same


def is_near(found, expected, pixels=3):
    return np.linalg.norm(found - expected) <= pixels


def recorded(folder, *events):
    """Returns the option that makes ParaView play `events`: (widget, command, arguments) each.

    A widget's path starts at the main window, unless it has a leading slash.
    """
    row = "<pqevent object={} command={} arguments={}/>"
    events = [(str(Path(WINDOW, name)).lstrip("/"), *rest) for name, *rest in events]
    rows = (row.format(*map(quoteattr, event)) for event in events)
    (folder / "events.xml").write_text(f"<pqevents>{''.join(rows)}</pqevents>")
    return f"--test-script={folder / 'events.xml'}"


def click(button):
    return f"TrocarToolbar/{button}", "activate", ""


@unittest.skipUnless(scans.HEAD_CT.exists(), "needs invesalius-examples")
class Operations(support.TestCase):
    """The steps that the tests share. CTest runs each subclass by itself."""

    def setUp(self):
        super().setUp()
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def pull_flap(self, window):
        """Drags the flap down, checks that it follows meanwhile, and returns the end pixel."""
        window.choose("Pull")
        start = window.pixel_of(operation.GRAB)
        window.press([start, start + np.array([0, -20]), end := start + np.array([5, -45])])
        pull = np.array(window.ask(TABLES)["Pulls"])
        self.assertTrue(is_near(window.pixel_of(pull[:3] + pull[3:6]), end))
        remote.xdotool("mouseup", 1)
        window.settle()
        return end

    def operate(self, window):
        """Cuts, releases, pulls and pins. Returns the tables at the start and after each."""
        steps = [window.ask(TABLES)]
        window.drag([window.pixel_of(point) for point in operation.ARC])
        steps.append(window.ask(TABLES))
        operation.release_flap(window)
        steps.append(window.ask(TABLES))
        end = self.pull_flap(window)
        steps.append(window.ask(TABLES))
        pull = np.array(steps[-1]["Pulls"])
        self.assertTrue(is_near(window.pixel_of(pull[:3] + pull[3:6]), end), "the flap is stuck")
        window.choose("Pin")
        window.drag([window.pixel_of((170, 62, 105))])
        steps.append(window.ask(TABLES))
        self.assertEqual([sum(map(bool, step.values())) for step in steps], [0, 1, 2, 3, 4])
        return steps

    def assert_one_step_each(self, window, steps):
        for keys, states in (("ctrl+z", steps[-2::-1]), ("ctrl+y", steps[1:])):
            for expected in states:
                window.keys(keys)
                self.assertEqual(window.ask(TABLES), expected)

    def operate_on_server(self, ranks):
        with servers.server(ranks), remote.window(f"--url=cs://localhost:{servers.PORT}") as window:
            self.assertTrue(window.ask("servermanager.ActiveConnection.IsRemote()"))
            operation.open_head(window, self.folder)
            self.assert_one_step_each(window, self.operate(window))
            window.choose("Measure")
            window.drag([window.pixel_of((122, 110, 79.5), 1)], 1)
            volume = window.ask("FindSource('Region1').FieldData['Volumes'].GetRange()[0]")
            np.testing.assert_allclose(volume, 1.5 * BRAIN_AREA, rtol=0.02)


class Toolbar(Operations):
    def test_an_operation_comes_back_from_undo_a_state_file_and_a_trace(self):
        state, script = self.folder / "state.pvsm", self.folder / "trace.py"
        with remote.window() as window:
            window.ask("from paraview import smtrace\nsmtrace.start_trace() and None")
            operation.open_head(window, self.folder)
            self.assert_one_step_each(window, self.operate(window))
            window.choose("Measure")
            window.drag([window.pixel_of((113, 110, 79.5), 1)], 1)
            area, diameter, mean = window.ask(MEASURED)
            np.testing.assert_allclose([area, diameter], [BRAIN_AREA, 162], rtol=0.02)
            self.assertAlmostEqual(mean, 27, delta=2)
            script.write_text(window.ask("smtrace.stop_trace()"))
            pictures = [window.picture(view, **SMALL) for view in (0, 1)]
            window.ask(f"SaveState({str(state)!r})")
        with remote.window() as window:
            window.ask(f"LoadState({str(state)!r})")
            window.settle()
            for view, expected in enumerate(pictures):
                self.assert_alike(window.picture(view, **SMALL), expected, SAME)
        with script.open("a") as more:
            for view in (0, 1):
                path = str(self.folder / f"{view}.png")
                more.write(f"\nSaveScreenshot({path!r}, renderView{view + 1}, **{SMALL})")
        sites.launch(0, script)
        for view, expected in enumerate(pictures):
            with self.subTest(view=view):
                replayed = support.read_png(self.folder / f"{view}.png")
                self.assert_alike(replayed, expected, (SAME, 35)[view])

    def test_tissue_that_has_moved_is_cut_where_the_user_points(self):
        with operation.head_in_window(self.folder) as window:
            operation.cut_flap(window)
            handle = self.pull_flap(window)
            before = window.ask(TABLES)
            window.choose("Cut")
            window.drag([handle + np.array([x, -22]) for x in (-12, 0, 12)])
            added = np.reshape(window.ask(TABLES)["Incisions"][len(before["Incisions"]) :], (-1, 9))
            self.assertGreater(
                window.pixel_of(added[0, :3])[1], handle[1] - 22 + 15, "it lay higher"
            )
            red = window.picture() @ [1, -2, -1] > 0
            x, y = (handle + np.array([0, -22])).astype(int)
            self.assertTrue(red[y - 4 : y + 5, x].any(), "the cut is not drawn there")

            window.choose("Erase")
            window.drag([(x, y)])
            self.assertEqual(window.ask(TABLES), before)
            window.choose("Pull")
            window.press([handle, handle + np.array([0, 25])])
            self.assertEqual(len(window.ask(TABLES)["Pulls"]), 7)
            self.assertNotEqual(window.ask(TABLES), before)
            window.keys("Escape")
            remote.xdotool("mouseup", 1)
            self.assertEqual(window.ask(TABLES), before)

            camera = "list(GetRenderViews()[0].CameraPosition)"
            was = window.ask(camera)
            window.drag([(30, 300), (60, 300)])
            self.assertNotEqual(window.ask(camera), was)
            self.assertEqual(window.ask(TABLES), before)

    def test_a_saved_picture_has_no_marks_and_the_view_keeps_them(self):
        path = self.folder / "clean.png"
        script = recorded(
            self.folder,
            ("TrocarToolbar/Save/Menu", "activate", "Picture"),
            ("TrocarFileDialog", "filesSelected", str(path)),
            ("SaveScreenshotDialog/widget/OKButton", "activate", ""),
        )
        state = self.folder / "state.pvsm"
        with operation.head_in_window(self.folder) as window:
            window.choose("Pin")
            window.drag([window.pixel_of((170, 62, 105))])
            window.ask(f"SaveState({str(state)!r})")
        load = f"from paraview import simple\nsimple.LoadState({str(state)!r})"
        with remote.window(script, resize=False, TROCAR_REMOTE_FIRST=load) as window:
            window.until(f"__import__('os').path.exists({str(path)!r})")
            marked = window.picture()
            window.ask(
                f"Hide({MARKS}) and None\nGetRenderViews()[0].OrientationAxesVisibility = 0\nNone"
            )
            clean = window.picture()
        self.assert_unlike(marked, clean)
        np.testing.assert_allclose(support.read_png(path), clean, atol=2)

    def test_a_deleted_filter_stays_deleted_and_a_second_scan_replaces_the_first(self):
        simple.SaveData(str(self.folder / "two.nii"), scans.as_source(support.lumps()))
        with remote.window() as window:
            operation.open_head(window, self.folder)
            window.keys("ctrl+z")
            self.assertEqual(window.ask("len(GetSources())"), 2)
            window.ask(CROP)
            window.drag([window.pixel_of(point) for point in operation.ARC[:5]])
            self.assertTrue(window.ask("len(GetActiveSource().Incisions) and len(GetSources())"))
            self.assertTrue(window.ask("GetDisplayProperties().CroppingScale[2] == 2"))
            window.choose("Measure")
            window.drag([window.pixel_of((122, 110, 79.5), 1)], 1)
            self.assertIn("Region1", window.ask(SHOWN)[1])
            window.keys("ctrl+z")
            remote.xdotool("click", 4)
            window.keys("ctrl+y")
            self.assertNotIn("Region1", window.ask(SHOWN)[1])
            window.open_file(str(self.folder / "two.nii"))
            self.assertEqual(window.ask(SHOWN), [{"CleanScan2"}, {"CleanScan2"}])
            window.ask("SetActiveSource(FindSource('head-ct.nii.gz'))")
            window.choose("Pin")
            self.assertEqual(
                window.ask(SHOWN), [{"ChainMail2"}, {"CleanScan2"}], "not who is shown"
            )
            window.ask("Show(FindSource('CleanScan1'), GetRenderViews()[0]) and None")
            window.ask("SetActiveSource(FindSource('CleanScan1'))")
            window.choose("Cut")
            volume, slices = window.ask(SHOWN)
            self.assertEqual((len(volume), "CleanScan2" in volume | slices), (1, False))
            self.assertGreater(window.picture().std(), 30)

    def test_marks_can_be_shown_again(self):
        with operation.head_in_window(self.folder) as window:
            window.drag([window.pixel_of(point) for point in operation.ARC[:5]])
            marked = window.picture()
            window.ask(f"Hide({MARKS}, GetRenderViews()[0])")
            self.assert_unlike(window.picture(), marked)
            window.ask(f"Show({MARKS}, GetRenderViews()[0]) and None")
            self.assert_alike(window.picture(), marked, SAME)

    def test_a_measurement_is_erased_in_one_step_and_a_scene_has_no_legend(self):
        with operation.head_in_window(self.folder) as window:
            window.choose("Measure")
            window.drag([brain := window.pixel_of((122, 110, 79.5), 1)], 1)
            measured = window.ask(SHOWN)
            self.assertIn("Region1", measured[1])
            window.choose("Erase")
            window.drag([brain], 1)
            self.assertEqual(window.ask("len(GetSources())"), 3)
            window.keys("ctrl+z")
            self.assertEqual(window.ask(SHOWN), measured)
            window.open_file(str(support.ROOT / "scenes/lens.nff"))
            self.assertIn("lens.nff", set.union(*window.ask(SHOWN)))
            self.assertFalse(window.ask(LEGENDS))

    def test_overlays_show_in_the_volume_and_on_the_slices(self):
        label_files.write(self.folder)
        events = []
        for button, name in (
            ("Open", "ct/IM0"),
            ("Overlay", "pet/0.dcm"),
            ("Overlay", "binary.dcm"),
        ):
            events += [
                click(button),
                ("TrocarFileDialog", "filesSelected", str(self.folder / name)),
            ]
        events += [click("Slices")]
        display = "GetDisplayProperties(FindSource('AddOverlay2'), GetRenderViews()[0])"
        with remote.window(recorded(self.folder, *events), resize=False) as window:
            window.until("bool(FindSource('Overlay on the slice'))")
            window.fill_screen()
            remote.xdotool(
                "mousemove", *OVERLAY_MENU, "click", 1, "sleep", 1, "key", "Up", "Return"
            )
            window.until(f"len({display}.ShearWarpLabelColors) > 0")
            self.assertEqual(window.ask(f"list({display}.ShearWarpLabelColors)")[::4], [3, 0])
            filled = {"Labels on the slice", "Overlay on the slice"}
            self.assertEqual(window.ask(SHOWN), [{"AddOverlay2"}, {"AddOverlay2", *filled}])
            self.assertEqual(window.ask(LEGENDS), ["SUV"])
            with_wash = window.picture(1)
            window.ask(display.replace("[0]", "[1]") + ".Slice = 6\nNone")
            window.ask("Render(GetRenderViews()[1])\nNone")
            window.until("FindSource('Overlay on the slice').Slices[0] == 6")
            without = window.picture(1)
        warm = [(picture[..., 0] > picture[..., 2] + 20).sum() for picture in (with_wash, without)]
        self.assertGreater(warm[0], warm[1] + 500)

    def test_open_preset_slices_use_view_and_save(self):
        affine = np.column_stack([scan_files.TURN * [1.2, 1, -1.5], [-20, -20, 30]])
        image = support.lumps()
        image.SetSpacing(np.linalg.norm(affine[:, :3], axis=0))
        image.SetDirectionMatrix((scan_files.TURN * [1, 1, -1]).ravel())
        simple.SaveData(str(self.folder / "in.nii"), scans.as_source(image))
        events = [click("Open"), ("TrocarFileDialog", "filesSelected", str(self.folder / "in.nii"))]
        events += [
            click("Slices"),
            ("TrocarToolbar/Slices/Menu", "activate", "Coronal"),
            click("Bone"),
        ]
        events += [
            ("TrocarToolbar/Save/Menu", "activate", "Scan"),
            ("TrocarFileDialog", "filesSelected", str(self.folder / "out.nii.gz")),
        ]
        for item, name in (("Work", "work.pvsm"), ("Picture", "view.png")):
            events += [
                ("TrocarToolbar/Save/Menu", "activate", item),
                ("TrocarFileDialog", "filesSelected", str(self.folder / name)),
            ]
        events += [
            ("SaveScreenshotDialog/widget/OKButton", "activate", ""),
            ("menubar/menuFilters/Alphabetical", "activate", "ShearWarpImage"),
            click("Use View"),
        ]
        with remote.window(recorded(self.folder, *events), resize=False) as window:
            window.until("any(len(getattr(s, 'ColorPoints', [])) for s in GetSources().values())")
            colors = window.ask(SLICE_COLORS)
            self.assertEqual(colors, [-500, 0, 0, 0, 1300, 1, 1, 1])
            looking = window.ask("GetRenderViews()[1].GetActiveCamera().GetDirectionOfProjection()")
            np.testing.assert_allclose(looking, scan_files.TURN[:, 1], atol=1e-5)
            window.ask(PLAIN_VIEW)
            seen = window.picture()
            window.ask(
                f"SaveData({str(self.folder / 'image.png')!r}, FindSource('ShearWarpImage1'))"
            )
        self.assert_alike(
            support.premultiplied(support.read_png(self.folder / "image.png")), seen, SAME
        )
        saved, given = (
            support.latest(scans.open_scan(self.folder / name)) for name in ("out.nii.gz", "in.nii")
        )
        np.testing.assert_array_equal(support.voxels(saved), support.voxels(given))
        np.testing.assert_allclose(saved.GetBounds(), image.GetBounds(), atol=1e-4)
        self.assertGreater(support.read_png(self.folder / "view.png").std(), 10)
        simple.LoadState(str(self.folder / "work.pvsm"))
        self.assertEqual(simple.FindSource("CleanScan1").Input, simple.FindSource("in.nii"))

    def test_a_loaded_state_is_the_patient_and_a_full_disk_spoils_no_file(self):
        noise = np.random.default_rng(1).integers(0, 1000, (40, 40, 40), np.int16)
        simple.SaveData(str(self.folder / "in.nii"), scans.as_source(scans.make_image(noise)))
        support.clear_session()
        scan = scans.open_scan(self.folder / "in.nii")
        simple.AssignViewToLayout(view := support.new_view(300, 300), simple.CreateLayout())
        support.show(scan, view)
        simple.SaveState(str(self.folder / "case.pvsm"))
        load = ("menubar/menu_File", "activate", "actionFileLoadServerState")
        events = [load, ("FileLoadServerStateDialog", "filesSelected", f"{self.folder}/case.pvsm")]
        events += [("/LoadStateOptionsDialog/widget/OKButton", "activate", ""), click("Pin")]
        saves = {"Scan": "out.nii", "Work": "out.pvsm", "Picture": "out.png"}
        # Nobody can write in /proc, not even root, who ignores a folder's permissions.
        for item, name in [("Scan", "/proc/out.nii"), ("Work", "/proc/out.pvsm"), *saves.items()]:
            events += [
                ("TrocarToolbar/Save/Menu", "activate", item),
                ("TrocarFileDialog", "filesSelected", str(self.folder / name)),
            ]
        events += [("SaveScreenshotDialog/widget/OKButton", "activate", ""), click("Slices")]
        head, complaints = operation.save_head(self.folder), []
        script = recorded(self.folder, *events)
        before = set(self.folder.iterdir())
        options = {"TROCAR_REMOTE_FIRST": SMALL_DISK, "complaints": complaints}
        with remote.window(script, resize=False, TROCAR_SCAN=head, **options) as window:
            window.until("len(GetRenderViews()) > 1")
            self.assertEqual(window.ask(OPERATED), str(self.folder / "in.nii"))
            self.assertEqual(set.union(*window.ask(SHOWN)) - {"ScanReader1"}, {"ChainMail2"})
        self.assertEqual(set(self.folder.iterdir()), before)
        self.assertEqual(sum("Nothing was saved" in line for line in complaints), 5, complaints)


class Server(Operations):
    @servers.needs_private_network
    def test_on_a_server(self):
        self.operate_on_server(1)

    @servers.needs_private_network
    def test_an_installed_window_on_an_installed_server(self):
        subprocess.run([support.ROOT / "scripts/install", self.folder], check=True)
        url, installed = f"--url=cs://localhost:{servers.PORT}", self.folder / "bin"
        with (
            servers.server(1, installed / "pvserver", PV_PLUGIN_PATH=""),
            remote.window(url, program=[installed / "paraview"], PV_PLUGIN_PATH="") as window,
        ):
            self.assertTrue(window.ask("servermanager.ActiveConnection.IsRemote()"))
            loaded = window.ask("[row.split()[-1] for row in open('/proc/self/maps')]")
            toolbars = {Path(path) for path in loaded if "TrocarTools" in path}
            self.assertEqual({path.is_relative_to(self.folder) for path in toolbars}, {True})
            operation.open_head(window, self.folder)
            self.operate(window)


class Ranks(Operations):
    @sites.needs_mpi
    @servers.needs_private_network
    def test_on_a_server_of_two_ranks(self):
        if not sites.can_move_surfaces():
            self.skipTest("this ParaView cannot send surfaces between ranks")
        self.operate_on_server(2)


if __name__ == "__main__":
    servers.main_in_private_network(__file__)
