"""Opens scans for the demo, the tests and the benchmarks, in LPS coordinates where they say how."""

import tarfile
from pathlib import Path
from typing import Any

import numpy as np
from paraview import simple
from vtkmodules.util import numpy_support
from vtkmodules.vtkCommonDataModel import vtkDataObject, vtkImageData
from vtkmodules.vtkIOImage import vtkNIFTIImageReader

HEAD_CT = Path("/usr/share/doc/invesalius-examples/examples/Cranium.inv3")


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


def read_nifti(path: Path) -> vtkImageData:
    reader = vtkNIFTIImageReader()
    if not reader.CanReadFile(str(path)):
        raise ValueError(f"{path} is not a NIfTI file.")
    reader.SetFileName(str(path))
    reader.Update()
    stored = reader.GetOutput()
    if reader.GetErrorCode():
        raise ValueError(f"{path} is damaged or cut short.")
    voxels = numpy_support.vtk_to_numpy(stored.GetPointData().GetScalars())
    slope, intercept = reader.GetRescaleSlope(), reader.GetRescaleIntercept()
    if slope != 0 and np.isfinite(slope) and (slope, intercept) != (1, 0):
        voxels = voxels * np.float32(slope) + np.float32(intercept)
    shape = stored.GetDimensions()[::-1] + voxels.shape[1:]
    image = make_image(voxels.reshape(shape), stored.GetSpacing())
    if to_ras := reader.GetSFormMatrix() or reader.GetQFormMatrix():
        to_lps = np.array([[to_ras.GetElement(i, j) for j in range(4)] for i in range(3)])
        to_lps[:2] *= -1
        image.SetDirectionMatrix(to_lps[:, :3].flatten())
        image.SetOrigin(to_lps[:, 3])
    return image


def open_scan(path: Path) -> Any:
    """A source for a NIfTI file, or for any file that ParaView reads as image data."""
    if not path.exists():
        raise ValueError(f"There is no file {path}.")
    if path.name.lower().endswith((".nii", ".nii.gz")):
        return as_source(read_nifti(path))
    try:
        source = simple.OpenDataFile(str(path))
    except RuntimeError as error:
        raise ValueError(f"ParaView has no reader for {path}.") from error
    source.UpdatePipeline()
    data = source.GetDataInformation()
    if not data.DataSetTypeIsA("vtkImageData") or data.GetNumberOfPoints() == 0:
        raise ValueError(f"{path} does not hold a volume.")
    return source
