"""Writes scans with pydicom, nibabel and DCMTK, which share no code with the reader.

As a script, in the system's Python: scan_files.py FOLDER. A voxel's value follows from its place.
"""

import gzip
import random
import shutil
import subprocess
import sys
import zlib
from pathlib import Path

import numpy as np

SHAPE = (9, 14, 17)
SECRETS = ("Testperson", "ID-4711", "19700102", "Example Clinic")
TURN = np.linalg.qr(np.array([[5.0, 1, -1], [-1, 4, 2], [1, -2, 6]]))[0]
TURN *= np.sign(np.diag(TURN))
OBLIQUE = np.column_stack([TURN * [0.8, 1.25, 2], [-7, 11, 40]])
MIRRORED = OBLIQUE * [1, 1, -1, 1]
SHEARED = OBLIQUE + np.outer(TURN[:, 1], [0, 0, 0.7, 0])
SKEWED = SHEARED + np.outer(TURN[:, 0], [0, 0.3, -0.4, 0])
SYNTAXES = {
    "implicit": ["dcmconv", "+ti"],
    "big-endian": ["dcmconv", "+tb"],
    "deflated": ["dcmconv", "+td"],
    "bare": ["dcmconv", "+ti", "-F"],
    "rle": ["dcmcrle"],
    "jpeg": ["dcmcjpeg"],
    "jpeg-ls": ["dcmcjpls"],
    "jpeg-2000": ["gdcmconv", "--j2k"],
}
UNEVEN = [0, 0.5, 1, 1.5, 2, 2.75, 3.75, 4.75, 5.75]


def value_at(points):
    return points @ [11, -7, 13] - 300


def values(affine, layers=None):
    k, j, i = np.meshgrid(layers or range(SHAPE[0]), *map(range, SHAPE[1:]), indexing="ij")
    return value_at(np.stack([i, j, k, np.ones_like(i)], -1) @ affine.T).round().astype("<i2")


def nifti(path, affine, voxels=None, forms=(1, 1), units="mm", scale=None, version=1):
    import nibabel

    voxels = values(affine) if voxels is None else voxels
    ras = np.vstack([affine * [[-1], [-1], [1]] / (1000 if units == "meter" else 1), [0, 0, 0, 1]])
    kind = nibabel.Nifti1Image if version == 1 else nibabel.Nifti2Image
    image = kind(np.swapaxes(voxels, 0, 2), ras, dtype=voxels.dtype)
    image.set_qform(ras if forms[0] else None, forms[0])
    image.set_sform(ras if forms[1] else None, forms[1])
    image.header.set_xyzt_units(units)
    image.header["descrip"] = SECRETS[0]
    if scale:
        image.header.set_slope_inter(*scale)
    nibabel.save(image, path)


def numbers(vector, between=" "):
    return between.join(map(repr, map(float, np.ravel(vector))))


def nrrd(path, affine, space="left-posterior-superior", encoding="raw", end="\n", frames=0):
    signs = [[-1], [-1], [1]] if space == "RAS" else 1
    *steps, origin = (f"({numbers(column, ',')})" for column in (affine * signs).T)
    data = b"".join((values(affine) + t).astype(">i2").tobytes() for t in range(frames or 1))
    lines = [
        "NRRD0004",
        "type: short",
        f"dimension: {4 if frames else 3}",
        f"space: {space}",
        f"sizes: 17 14 9{f' {frames}' if frames else ''}",
        f"space directions: {' '.join(steps)}{' none' if frames else ''}",
        "endian: big",
        f"encoding: {encoding}",
        f"space origin: {origin}",
        f"patient:={SECRETS[0]}",
    ]
    data = gzip.compress(data) if encoding == "gzip" else data
    if path.suffix == ".nhdr":
        lines.append("data file: detached.raw")
        path.with_name("detached.raw").write_bytes(data)
        data = b""
    path.write_bytes(end.join([*lines, "", ""]).encode() + data)


def meta(path, affine, compressed=False, end="\n", order="<"):
    spacing = np.linalg.norm(affine[:, :3], axis=0)
    data = values(affine).astype(order + "i2").tobytes()
    data = zlib.compress(data) if compressed else data
    lines = [
        "ObjectType = Image",
        "NDims = 3",
        "BinaryData = True",
        f"BinaryDataByteOrderMSB = {order == '>'}",
        f"CompressedData = {compressed}",
        *([f"CompressedDataSize = {len(data)}"] if compressed else []),
        f"TransformMatrix = {numbers((affine[:, :3] / spacing).T)}",
        f"Offset = {numbers(affine[:, 3])}",
        f"ElementSpacing = {numbers(spacing)}",
        "DimSize = 17 14 9",
        "ElementType = MET_SHORT",
        f"ElementDataFile = {'LOCAL' if path.suffix == '.mha' else 'meta.raw'}",
    ]
    if path.suffix == ".mhd":
        path.with_name("meta.raw").write_bytes(data)
        data = b""
    path.write_bytes(end.join([*lines, ""]).encode() + data)


def item(**attributes):
    from pydicom import Dataset

    made = Dataset()
    for name, value in attributes.items():
        numeric = isinstance(value, np.ndarray)
        setattr(made, name, [f"{number:.7f}" for number in value] if numeric else value)
    return made


def save_dicom(path, pixels, kind="1.2.840.10008.5.1.4.1.1.2", **attributes):
    from pydicom import dataset, uid

    image = item(
        **{
            "SOPClassUID": kind,
            "SOPInstanceUID": uid.generate_uid(entropy_srcs=[path.parent.name, path.name]),
            "Modality": "CT",
            "PatientName": SECRETS[0],
            "PatientID": SECRETS[1],
            "PatientBirthDate": SECRETS[2],
            "InstitutionName": SECRETS[3],
            "SeriesInstanceUID": "1.2.3",
            "SeriesNumber": 3,
            "SamplesPerPixel": 1,
            "PhotometricInterpretation": "MONOCHROME2",
            "Rows": pixels.shape[-2],
            "Columns": pixels.shape[-1],
            "BitsAllocated": 16,
            "BitsStored": 12,
            "HighBit": 11,
            "PixelRepresentation": 0,
            "PixelData": pixels.astype("<u2").tobytes(),
        }
        | attributes
    )
    image.file_meta = dataset.FileMetaDataset()
    image.file_meta.TransferSyntaxUID = uid.ExplicitVRLittleEndian
    image.is_little_endian, image.is_implicit_VR = True, False
    path.parent.mkdir(parents=True, exist_ok=True)
    image.save_as(path, write_like_original=False)


def geometry(affine, layer):
    spacing = np.linalg.norm(affine[:, :2], axis=0)
    return {
        "ImagePositionPatient": affine @ [0, 0, layer, 1],
        "ImageOrientationPatient": (affine[:, :2] / spacing).T.ravel(),
        "PixelSpacing": spacing[::-1],
    }


def series(folder, affine, layers=None, prefix="IM", numbered=True, add=0, **attributes):
    """The files' names are in no order, and each slice has a scale of its own."""
    layers = layers or list(range(SHAPE[0]))
    names = random.Random(1).sample(range(len(layers)), len(layers))
    paths = [folder / f"{prefix}{name}" for name in names]
    for k, pixels in enumerate(values(affine, layers) + add):
        number = {"InstanceNumber": k + 1} if numbered else {}
        scale = {"RescaleSlope": 1, "RescaleIntercept": -1024 - k}
        save_dicom(
            paths[k],
            pixels + 1024 + k,
            **geometry(affine, layers[k]),
            **number,
            **scale,
            **attributes,
        )
    return paths


def enhanced(path):
    place = [geometry(OBLIQUE, k) for k in range(SHAPE[0])][::-1]
    shared = item(
        PlaneOrientationSequence=[
            item(ImageOrientationPatient=place[0]["ImageOrientationPatient"])
        ],
        PixelMeasuresSequence=[item(PixelSpacing=place[0]["PixelSpacing"])],
        PixelValueTransformationSequence=[item(RescaleSlope=0.5, RescaleIntercept=-1000)],
    )
    frames = [
        item(PlanePositionSequence=[item(ImagePositionPatient=each["ImagePositionPatient"])])
        for each in place
    ]
    save_dicom(
        path,
        2 * (values(OBLIQUE)[::-1] + 1000),
        "1.2.840.10008.5.1.4.1.1.2.1",
        NumberOfFrames=SHAPE[0],
        SharedFunctionalGroupsSequence=[shared],
        PerFrameFunctionalGroupsSequence=frames,
    )


def write_study(folder):
    """As on a disc: two series, one of two echoes, with a localiser, a copy and strays."""
    first = series(folder / "a", OBLIQUE, SeriesDescription="Kopf <ä>")
    for echo in (1, 2):
        other = {"SeriesInstanceUID": "1.2.4", "SeriesNumber": 12, "Modality": "MR"}
        series(
            folder / "a", OBLIQUE, [0, 1, 2], f"E{echo}-", add=100 * echo, EchoTime=echo, **other
        )
    series(folder / "a", np.eye(3, 4), [0], "SCOUT")
    shutil.copy(first[2], folder / "a/copy of a slice.dcm")
    save_dicom(folder / "a/SCREENSHOT", np.zeros((4, 4)), SeriesNumber=99)
    (folder / "a/README.TXT").write_text("Start the viewer.\n" * 20)
    (folder / "a/empty").touch()
    (folder / "a/noise.bin").write_bytes(random.Random(2).randbytes(5000))
    save_dicom(
        folder / "DICOMDIR",
        np.zeros((1, 1)),
        PhotometricInterpretation="",
        SeriesInstanceUID="1.9.9",
    )


def write_lookalikes(folder):
    series(folder / "overlap", OBLIQUE, [0, 1, 2, 3, 4], "A", AcquisitionNumber=1)
    series(folder / "overlap", OBLIQUE, [4, 5, 6, 7, 8], "B", AcquisitionNumber=2)
    series(folder / "rounded", OBLIQUE, [0, 1, 2, 3, 4], "A")
    series(folder / "rounded", OBLIQUE + np.outer([4e-4, 0, 0], [1, 1, 0, 0]), [5, 6, 7, 8], "B")
    between = [0.5, 1.5, 2.5]
    series(folder / "two-patients", OBLIQUE, prefix="A")
    series(folder / "two-patients", OBLIQUE, between, "B", add=99, PatientID="other")
    series(folder / "interleaved", OBLIQUE, prefix="A", EchoTime=10)
    series(folder / "interleaved", OBLIQUE, between, "B", add=99, EchoTime=90)
    for number, name in enumerate(("one", "two")):
        series(folder / "two-folders" / name, OBLIQUE, SeriesInstanceUID=f"1.5.{number}")

    import pydicom

    overlaid = values(OBLIQUE)[0] & 0xFFF | 0x5000
    save_dicom(folder / "overlaid/IM0", overlaid, PixelRepresentation=1, **geometry(OBLIQUE, 0))
    path = folder / "signed/IM0"
    save_dicom(path, values(OBLIQUE)[0] & 0xFFF, **geometry(OBLIQUE, 0))
    subprocess.run(["gdcmconv", "--j2k", path, path], check=True)
    image = pydicom.dcmread(path)
    image.PixelRepresentation = 1
    image.save_as(path)


def write_dicom(folder):
    plain = series(folder / "plain", OBLIQUE)
    for name, command in SYNTAXES.items():
        (folder / name).mkdir()
        for path in plain:
            subprocess.run([*command, path, folder / name / path.name], check=True)
    series(folder / "backwards", MIRRORED)
    series(folder / "tilted", SHEARED)
    series(folder / "uneven", OBLIQUE, UNEVEN)
    series(folder / "tilted-uneven", SHEARED, UNEVEN, numbered=False)
    for k in (1, 4, 7):
        series(folder / f"missing-{k}", OBLIQUE)[k].unlink()
        series(folder / f"missing-unnumbered-{k}", OBLIQUE, numbered=False)[k].unlink()
    series(folder / "missing-renumbered", OBLIQUE, [0, 1, 2, 4, 5, 6])
    series(folder / "missing-uneven", OBLIQUE, UNEVEN)[4].unlink()
    series(folder / "twice", OBLIQUE, [0, 1, 1, 2])
    series(folder / "missing-two-renumbered", OBLIQUE, [0, 1, 2, 4, 6, 7, 8])
    write_lookalikes(folder)
    enhanced(folder / "enhanced/scan.dcm")
    write_study(folder / "study")


def write_blocks(folder):
    for name, affine in (("oblique", OBLIQUE), ("mirrored", MIRRORED), ("skewed", SKEWED)):
        nifti(folder / f"{name}.nii.gz", affine, forms=(0, 2) if name == "skewed" else (1, 1))
        nrrd(folder / f"{name}.nrrd", affine)
        meta(folder / f"{name}.mha", affine)
    whole = gzip.decompress((folder / "oblique.nii.gz").read_bytes())
    (folder / "blocks.nii.gz").write_bytes(gzip.compress(whole[:999]) + gzip.compress(whole[999:]))
    nifti(folder / "qform.nii", MIRRORED, forms=(1, 0))
    nifti(folder / "sform.nii", MIRRORED, forms=(0, 2))
    nifti(folder / "metres.nii", OBLIQUE, units="meter")
    nifti(folder / "second version.NII", OBLIQUE, version=2)
    nifti(folder / "scaled.nii", OBLIQUE, (values(OBLIQUE) + 900) * 4, scale=(0.25, -900))
    nifti(folder / "unplaced.nii", OBLIQUE, forms=(0, 0))
    nifti(folder / "frames.nii", OBLIQUE, values(OBLIQUE)[..., None] + np.arange(3, dtype="i2"))
    nifti(folder / "labels.nii", SHEARED, (values(SHEARED) // 100 * 10 + 30).astype("u1"), (0, 1))
    for kind in ("i1", "u1", "u2", "i4", "u4", "i8", "u8", "f4", "f8"):
        nifti(folder / f"{kind}.nii", OBLIQUE, (values(OBLIQUE) % 128).astype(kind))
    nrrd(folder / "ras.nrrd", OBLIQUE, "RAS", "gzip")
    nrrd(folder / "windows.nhdr", OBLIQUE, end="\r\n")
    nrrd(folder / "frames.nrrd", OBLIQUE, frames=3)
    meta(folder / "compressed.mha", OBLIQUE, compressed=True)
    meta(folder / "windows.mhd", OBLIQUE, end="\r\n", order=">")


def write_large(folder):
    """From large.npy."""
    voxels, affine = np.load(folder / "large.npy"), np.eye(3, 4)
    nifti(folder / "large.nii", affine, voxels)
    nifti(folder / "large.nii.gz", affine, voxels)
    for k, pixels in enumerate(voxels):
        place = geometry(affine, k)
        save_dicom(
            folder / f"large/{k}.dcm",
            pixels + 1024,
            **place,
            RescaleSlope=1,
            RescaleIntercept=-1024,
        )


def write(folder):
    """From any Python."""
    subprocess.run(["/usr/bin/python3", "-E", __file__, folder], check=True)


if __name__ == "__main__":
    target = Path(sys.argv[1])
    for job in [write_large] if (target / "large.npy").exists() else [write_blocks, write_dicom]:
        job(target)
