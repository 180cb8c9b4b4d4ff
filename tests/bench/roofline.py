"""A roofline model: the least time that each feature could take on this machine.

Each of_...() function returns the bytes that a job has to move and the floating-point operations
that it has to do. They count nothing for searching, branching, decoding or opening files.
"""

import subprocess

import numpy as np

import support

SIDE, PIXEL_MM = 512, 0.48


def floor_ms(program, moved, operations):
    """Returns the time at the machine's peak, and whether memory or arithmetic sets it."""
    result = subprocess.run([program, str(int(moved))], stdout=subprocess.PIPE, check=True)
    memory, rate = map(float, result.stdout.split())
    return max((memory, "memory"), (operations / rate, "arithmetic"))


def of_volume(voxels, spacing, quality):
    """A shaded sample takes 110 operations, and warping a pixel 50."""
    # Every fourth slice is enough to count the voxels that rays along y reach.
    opacity = np.interp(voxels[::4], *support.stretched(support.OPACITY["tissue"], (0, 255)).T)
    transmittance = (1 - opacity) ** spacing
    reached = np.cumprod(transmittance, axis=1) / transmittance > 0.01
    visible_voxels = 4 * np.count_nonzero((opacity > 0) & reached)
    # These are the rays across a voxel and the samples through it, as the renderer chooses them.
    pixels_per_voxel = spacing / PIXEL_MM
    if quality == "Still":
        rays, steps = max(np.clip(3.2, pixels_per_voxel / 1.4, pixels_per_voxel / 0.65), 1), 2
    else:
        rays, steps = max(pixels_per_voxel / 2.5, 1 / 1.3), 1
    return 2 * visible_voxels + 4 * SIDE**2, 110 * visible_voxels * rays**2 * steps + 50 * SIDE**2


def of_pull(voxels, displacements, relaxation):
    """A voxel that moves takes 40 operations, and a relaxation step of a node 30."""
    nodes = np.count_nonzero(displacements.any(axis=-1))
    moved = voxels.size * nodes / len(displacements)
    return 2 * voxels.itemsize * moved + 22 * nodes, 40 * moved + 30 * relaxation * nodes


def of_lighting(vertices, lights):
    """A light takes 60 operations, and a vertex 30 more."""
    return 31 * vertices, (60 * lights + 30) * vertices


def of_rays(rays, triangles):
    """A ray tests two boxes of 18 operations on each level of a binary BVH; its hit takes 110."""
    return 4 * SIDE**2, rays * (36 * np.log2(triangles) + 110)
