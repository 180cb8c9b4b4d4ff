trocar_add_core(chainmail
  SOURCES resample/air.c lattice/blades.c resample/resample.c chainmail.c lattice/cuts.c lattice/deep_tissue.c resample/cut_planes.c lattice/constraints.c lattice/nodes.c displacement/marks.c
    resample/embed.c propagate/propagate.c resample/owners.c resample/subcells.c displacement/picking.c lattice/presets.c propagate/pulls.c setup.c propagate/sweep.c propagate/timestamps.c
  KERNELS propagate/drag.c resample/draw_cells.c resample/draw_splats.c lattice/downsample.c propagate/relax.c displacement/report.c resample/fragments.c resample/sampling.c resample/swept_bounds.c
    resample/draw_tile.c
  DEPENDS anatomy base)
