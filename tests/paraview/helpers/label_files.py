"""Writes segmentations, structure sets and PETs with pydicom, which shares no code with the reader.

As a script, in the system's Python: label_files.py FOLDER. All lie on the oblique series `ct`.
"""

import subprocess
import sys
from pathlib import Path

import numpy as np

import scan_files
from scan_files import OBLIQUE, SHAPE, geometry, item, save_dicom

STUDY = {"StudyInstanceUID": "1.2.4", "FrameOfReferenceUID": "1.2.5"}
NAMES = {1: "Leber größe", 2: '=1+1, "tumour"', 3: "rib"}
K, J, I = np.indices(SHAPE)  # noqa: E741
RINGS = np.maximum(abs(I - 8), abs(J - 6))
# Label 1 has a hole with an island, 2 overlaps it, and 3 skips some slices.
MASKS = {
    1: np.isin(RINGS, (0, 3, 4, 5)) & (K > 0) & (K < 5),
    2: (I > 10) & (I < 15) & (J > 4) & (J < 9) & (K > 1) & (K < 5),
    3: (I < 2) & (J < 3) & np.isin(K, (0, 1, 7, 8)),
}
SQUARES = {1: [(2.5, 0.5, 13.5, 11.5), (5.5, 3.5, 10.5, 8.5), (7.5, 5.5, 8.5, 6.5)]}
SQUARES |= {2: [(10.5, 4.5, 14.5, 8.5)], 3: [(-0.5, -0.5, 1.5, 2.5)]}
PET = {"weight": 70, "dose": 3.7e8, "half_life": 6586.2, "minutes": 70, "value": 5000}


def segmentation(path, kind, frames, data, bits, thicknesses=(), **attributes):
    """`frames` are pairs of a label and a slice."""
    place = geometry(OBLIQUE, 0)
    measures = item(PixelSpacing=place["PixelSpacing"], SliceThickness=2)
    orientation = item(ImageOrientationPatient=place["ImageOrientationPatient"])
    groups = [
        item(
            PlanePositionSequence=[item(ImagePositionPatient=OBLIQUE @ [0, 0, k, 1])],
            SegmentIdentificationSequence=[item(ReferencedSegmentNumber=label)],
        )
        for label, k in frames
    ]
    for group, thickness in zip(groups, thicknesses, strict=False):
        own = item(PixelSpacing=place["PixelSpacing"], SliceThickness=thickness)
        group.PixelMeasuresSequence = [own]
    white = [65535, 32896, 32896]
    own = {
        "Modality": "SEG",
        "SpecificCharacterSet": "ISO_IR 100",
        "SeriesInstanceUID": "1.2.6",
        "SegmentationType": kind,
        "NumberOfFrames": len(frames),
        "BitsAllocated": bits,
        "BitsStored": bits,
        "HighBit": bits - 1,
        "PixelData": data,
        "SegmentSequence": [
            item(SegmentNumber=n, SegmentLabel=name, RecommendedDisplayCIELabValue=white)
            for n, name in NAMES.items()
        ],
        "SharedFunctionalGroupsSequence": [
            item(PixelMeasuresSequence=[measures], PlaneOrientationSequence=[orientation])
        ],
        "PerFrameFunctionalGroupsSequence": groups,
    }
    save_dicom(path, MASKS[1], "1.2.840.10008.5.1.4.1.1.66.4", **STUDY | own | attributes)


def write_segmentations(folder):
    frames = [(n, k) for n in (3, 1, 2) for k in range(SHAPE[0])[::-1] if MASKS[n][k].any()]
    masks = np.array([MASKS[n][k].ravel() for n, k in frames])
    for name, axis in (("binary", None), ("padded", 1)):
        data = np.packbits(masks, axis=axis, bitorder="little").tobytes()
        segmentation(folder / f"{name}.dcm", "BINARY", frames, data, 1)
    segmentation(folder / "short.dcm", "BINARY", frames, data[:100], 1)
    segmentation(folder / "foreign.dcm", "BINARY", frames, data, 1, FrameOfReferenceUID="1.9")
    data = np.where(masks, 120, 80).astype("u1").tobytes()
    segmentation(
        folder / "fractional.dcm", "FRACTIONAL", frames, data, 8, MaximumFractionalValue=200
    )
    subprocess.run(["dcmcrle", folder / "fractional.dcm", folder / "rle.dcm"], check=True)
    subprocess.run(["dcmconv", "+td", folder / "binary.dcm", folder / "deflated.dcm"], check=True)
    data = (MASKS[1] + 700 * MASKS[3]).astype("<u2").tobytes()
    segmentation(folder / "map.dcm", "LABELMAP", [(0, k) for k in range(SHAPE[0])], data, 16)
    frames = [(1, k) for k in (0, 1, 2, 4, 6, 8)]
    segmentation(folder / "thick.dcm", "BINARY", frames, b"\xff" * 180, 1, (2, 2, 2, 4, 4, 4))


def outline(corners, k):
    points = np.array([OBLIQUE @ [i, j, k, 1] for i, j in corners])
    return item(
        ContourGeometricType="CLOSED_PLANAR",
        NumberOfContourPoints=len(points),
        ContourData=points.ravel(),
    )


def structure_set(path, keyholes):
    shapes = []
    for label, squares in SQUARES.items():
        rings = [[(a, b), (c, b), (c, d), (a, d), (a, b)] for a, b, c, d in squares]
        if keyholes and len(rings) > 1:
            rings = [rings[0] + rings[1][::-1], rings[2]]
        slices = np.flatnonzero(MASKS[label].any((1, 2)))
        contours = [outline(ring, k) for k in slices for ring in rings]
        contours.append(item(ContourGeometricType="POINT", ContourData=np.zeros(3)))
        shapes.append(
            item(ReferencedROINumber=label, ROIDisplayColor=[255] * 3, ContourSequence=contours)
        )
    regions = [
        item(ROINumber=n, ROIName=name, ReferencedFrameOfReferenceUID=STUDY["FrameOfReferenceUID"])
        for n, name in NAMES.items()
    ]
    own = {
        "Modality": "RTSTRUCT",
        "SpecificCharacterSet": "ISO_IR 192",
        "SeriesInstanceUID": "1.2.7",
    }
    own |= {"StructureSetROISequence": regions, "ROIContourSequence": shapes}
    save_dicom(path, MASKS[1], "1.2.840.10008.5.1.4.1.1.481.3", **own)


def pet(folder, injected="100000", **changes):
    tracer = item(
        RadiopharmaceuticalStartTime=injected,
        RadionuclideTotalDose=PET["dose"],
        RadionuclideHalfLife=PET["half_life"],
    )
    own = {
        "Modality": "PT",
        "Units": "BQML",
        "CorrectedImage": ["DECY", "ATTN"],
        "RescaleSlope": 2.5,
    }
    own |= {"DecayCorrection": "START", "SeriesTime": "111000.25", "PatientWeight": PET["weight"]}
    own |= {"RadiopharmaceuticalInformationSequence": [tracer]}
    for k in range(SHAPE[0]):
        pixels = MASKS[2][k] * PET["value"] / 2.5
        times = {"AcquisitionTime": f"111{k}00"}
        save_dicom(
            folder / f"{k}.dcm", pixels, **geometry(OBLIQUE, k) | STUDY | own | times | changes
        )


def write(folder):
    """From any Python."""
    subprocess.run(["/usr/bin/python3", "-E", __file__, folder], check=True)


if __name__ == "__main__":
    target = Path(sys.argv[1])
    scan_files.series(target / "ct", OBLIQUE, **STUDY)
    scan_files.series(target / "uneven", OBLIQUE, scan_files.UNEVEN, **STUDY)
    write_segmentations(target)
    structure_set(target / "nested.dcm", keyholes=False)
    structure_set(target / "alone/keyholes.dcm", keyholes=True)
    structure_set(target / "ct/beside.dcm", keyholes=False)
    pet(target / "pet")
    pet(target / "pet at midnight", "233000", SeriesTime="004000", AcquisitionTime="004000")
    pet(target / "pet exported later", SeriesTime="150000")
    pet(target / "pet without weight", PatientWeight=None)
