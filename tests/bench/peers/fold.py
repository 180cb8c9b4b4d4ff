"""Folds calculix.py's slab in 30 steps with the real-time solvers of PyPI's pbatoolkit.

usage: fold.py SOLVER ITERATIONS [TIME_STEP]

Prints the seconds that the steps took, and the largest miss of CalculiX in mm. The package opens a
port for its profiler, so run this in a network namespace of its own.
"""

import itertools
import json
import sys
import time

import numpy as np
from pbatoolkit import pbat

import calculix

BLOCK = calculix.BLOCKS["folded"]
SHAPE = tuple(np.add(BLOCK.cells, 1))
POINTS = np.argwhere(np.ones(SHAPE)) * calculix.SPACING
IS_FAR_END = POINTS[:, 0] == POINTS[:, 0].max()
IS_HELD = IS_FAR_END | (POINTS[:, 0] == 0)
YOUNG, POISSON, DENSITY = 1000 * BLOCK.young[0], BLOCK.poisson, 1000  # in SI units
LAME = YOUNG / (2 + 2 * POISSON), YOUNG * POISSON / (1 + POISSON) / (1 - 2 * POISSON)


def tetrahedra():
    """Returns six for each cell, all of positive volume."""
    cells, found = np.argwhere(np.ones(BLOCK.cells)), []
    for steps in map(np.array, itertools.permutations(np.eye(3, dtype=int))):
        corners = np.cumsum([[0, 0, 0], *steps], axis=0)
        corners = corners if np.linalg.det(steps) > 0 else corners[[1, 0, 2, 3]]
        found.append([np.ravel_multi_index((cells + corner).T, SHAPE) for corner in corners])
    return np.concatenate(found, axis=1)


def vertex_block_descent(cells):
    vbd, each = pbat.sim.vbd, np.ones(cells.shape[1])
    data = vbd.Data().with_volume_mesh(POINTS.T / 1000, cells)
    data = data.with_material(DENSITY * each, LAME[0] * each, LAME[1] * each)
    data = data.with_initialization_strategy(vbd.InitializationStrategy.Position)
    return vbd.Integrator, data.with_anderson_acceleration(5)


def position_based_dynamics(cells):
    graph = pbat.graph.mesh_dual_graph(cells, len(POINTS))
    colours = pbat.graph.greedy_color(graph.indptr.astype(int), graph.indices.astype(int))
    starts = np.cumsum([0, *np.bincount(colours)])
    data = pbat.sim.xpbd.Data().with_volume_mesh(POINTS.T / 1000, cells)
    # It needs a surface for collisions. With one triangle they cost nothing.
    data = data.with_surface_mesh(cells[:3, 0], cells[:3, :1]).with_bodies(
        np.zeros(len(POINTS), int)
    )
    data = data.with_elastic_material(np.outer(LAME, np.ones(cells.shape[1])))
    data = data.with_mass_inverse(np.full(len(POINTS), 1e9 / DENSITY / calculix.SPACING**3))
    return pbat.sim.xpbd.Integrator, data.with_partitions(starts, np.argsort(colours))


def far_end_at(fraction):
    turn = calculix.rotation(np.multiply(BLOCK.turn, fraction))
    return (POINTS[IS_FAR_END] - BLOCK.end()) @ turn.T + BLOCK.end() + BLOCK.move_at(fraction)


def largest_miss(positions):
    moves = (positions - POINTS).reshape(*SHAPE, 3)
    found = [moves[tuple(np.add(calculix.CORNERS, cell).T)].mean(0) for cell in BLOCK.samples()]
    expected = json.loads(calculix.RESULTS.read_text())["folded"]["moves"]
    return np.linalg.norm(np.subtract(found, expected), axis=1).max()


def main(name, iterations, time_step="1"):
    integrator, data = {"VBD": vertex_block_descent, "XPBD": position_based_dynamics}[name](
        tetrahedra()
    )
    data = data.with_acceleration(np.zeros((3, len(POINTS))))
    solver = integrator(data.with_dirichlet_vertices(np.flatnonzero(IS_HELD)).construct())
    start = time.perf_counter()
    for step in range(1, 31):
        positions = np.array(solver.x)
        positions[:, IS_FAR_END] = far_end_at(step / 30).T / 1000
        solver.x, solver.v = positions, np.zeros_like(positions)
        solver.step(float(time_step), int(iterations))
    print(time.perf_counter() - start, largest_miss(solver.x.T * 1000))


if __name__ == "__main__":
    main(*sys.argv[1:])
