"""Opens scans for the demo, the tests and the benchmarks, in LPS coordinates where they say how.

As a script: scans.py FILE saves the head CT.
"""

import sys
import tarfile
from pathlib import Path
from typing import Any

import numpy as np
from paraview import simple
from vtkmodules.util import numpy_support
from vtkmodules.vtkCommonCore import vtkStringArray
from vtkmodules.vtkCommonDataModel import vtkDataObject, vtkImageData

HEAD_CT = Path("/usr/share/doc/invesalius-examples/examples/Cranium.inv3")


def survey(scan: Any, preset: str = "Auto") -> dict[str, list[Any]]:
    """The maps of a preset of ShearWarpImage, and what the scan shows."""
    proxies = simple.servermanager.ProxyManager()
    presets = proxies.GetPrototypeProxy("filters", "ShearWarpImage").GetProperty("Preset")
    helper = proxies.NewProxy("misc", "ScanSurvey")
    helper.GetProperty("Input").SetInputConnection(0, scan.SMProxy, 0)
    number = presets.FindDomain("vtkSMEnumerationDomain").GetEntryValueForText(preset)
    helper.GetProperty("Preset").SetElement(0, number)
    helper.UpdateVTKObjects()
    helper.UpdatePipeline()
    helper.UpdatePropertyInformation()
    names = ("OpacityPoints", "ColorPoints", "Modality", "Masked")
    found = {name: helper.GetProperty(name) for name in names}
    return {n: [p.GetElement(i) for i in range(p.GetNumberOfElements())] for n, p in found.items()}


def make_image(voxels: np.ndarray, spacing: tuple[float, ...] = (1, 1, 1)) -> vtkImageData:
    """`voxels` is indexed by z, y, x and optionally a component. The array is named Values."""
    image = vtkImageData()
    image.SetDimensions(voxels.shape[2::-1])
    image.SetSpacing(spacing)
    array = numpy_support.numpy_to_vtk(voxels.reshape(-1, *voxels.shape[3:]), deep=True)
    array.SetName("Values")
    image.GetPointData().SetScalars(array)
    return image


def as_source(data: vtkDataObject) -> Any:
    source = simple.TrivialProducer()
    source.GetClientSideObject().SetOutput(data)
    source.UpdatePipeline()
    return source


def read_head_ct() -> vtkImageData:
    with tarfile.open(HEAD_CT) as archive:
        member = next(entry for entry in archive if entry.name.endswith("/matrix.dat"))
        contents = archive.extractfile(member)
        assert contents
        voxels = np.frombuffer(contents.read(), "<i2").reshape(108, 256, 256)
    # InVesalius stores rows from the back of the head to the front.
    return make_image(voxels[:, ::-1], (0.9570312, 0.9570312, 1.5))


def save_head_ct(path: str) -> None:
    """As NIfTI, with its orientation."""
    head, space = read_head_ct(), vtkStringArray()
    space.SetName("PatientSpace")
    space.InsertNextValue("LPS")
    head.GetFieldData().AddArray(space)
    simple.SaveData(path, as_source(head))


def open_scan(path: Path) -> Any:
    """A source for a scan, or for any other file that ParaView reads as image data."""
    if not path.exists():
        raise ValueError(f"There is no file {path}.")
    try:
        source = simple.OpenDataFile(str(path))
    except RuntimeError as error:
        raise ValueError(f"ParaView has no reader for {path}.") from error
    source.UpdatePipeline()
    data = source.GetDataInformation()
    if not data.DataSetTypeIsA("vtkImageData") or data.GetNumberOfPoints() == 0:
        raise ValueError(f"{path} does not hold a volume.")
    return source


if __name__ == "__main__":
    if not HEAD_CT.exists():
        sys.exit("trocar: the head CT comes with Debian's package invesalius-examples.")
    save_head_ct(sys.argv[1])
