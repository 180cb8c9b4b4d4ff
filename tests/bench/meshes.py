"""Writes a triangle mesh for the benchmarks in C, which read it in cores/inputs.c."""

import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy

import support


def export(surface, path):
    faces = surface.GetPolys()
    parts = [
        np.array([surface.GetNumberOfPoints(), faces.GetNumberOfCells()], np.uint64),
        vtk_to_numpy(surface.GetPoints().GetData()).astype(np.float64),
        support.point_array(surface, "Normals").astype(np.float32),
        vtk_to_numpy(faces.GetOffsetsArray()).astype(np.int32),
        vtk_to_numpy(faces.GetConnectivityArray()).astype(np.int32),
    ]
    with open(path, "wb") as file:
        file.writelines(part.tobytes() for part in parts)
