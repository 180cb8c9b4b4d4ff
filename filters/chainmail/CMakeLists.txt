trocar_add_core(chainmail
  SOURCES chainmail.c stroke.c setup/check.c setup/layout.c setup/padding.c setup/setup.c
    lattice/blades.c lattice/constraints.c lattice/cuts.c lattice/deep_tissue.c lattice/nodes.c
    lattice/presets.c lattice/incisions.c
    propagate/propagate.c propagate/pulls.c propagate/sweep.c propagate/timestamps.c
    elastic/arena.c elastic/elastic.c elastic/write_field.c elastic/cholesky/dissection.c
    elastic/mesh/bodies.c elastic/mesh/elements.c elastic/mesh/joints.c elastic/mesh/mesh.c
    elastic/mesh/motion.c elastic/mesh/narrows.c elastic/mesh/octree.c
    elastic/mesh/surfels.c elastic/mesh/vertices.c
    elastic/solve/contact.c elastic/solve/loading.c elastic/solve/minimize.c elastic/solve/paths.c
    elastic/solve/preconditioner.c elastic/solve/rigid.c
    displacement/field.c displacement/marks.c displacement/picking.c
    resample/air.c resample/cut_planes.c resample/embed.c resample/ghosts.c resample/output.c
    resample/owners.c resample/resample.c resample/stencil.c resample/subcells.c
  KERNELS lattice/downsample.c propagate/drag.c propagate/relax.c displacement/report.c
    elastic/cholesky/fronts.c elastic/solve/energy.c elastic/solve/pairing.c
    elastic/solve/vectors.c
    resample/draw_cells.c resample/draw_splats.c resample/draw_tile.c resample/fragments.c
    resample/sampling.c resample/swept_bounds.c
  DEPENDS anatomy base)
