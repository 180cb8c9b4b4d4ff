trocar_add_core(chainmail
  SOURCES chainmail.c setup.c stroke.c
    lattice/blades.c lattice/constraints.c lattice/cuts.c lattice/deep_tissue.c lattice/nodes.c
    lattice/presets.c
    propagate/propagate.c propagate/pulls.c propagate/sweep.c propagate/timestamps.c
    displacement/field.c displacement/marks.c displacement/picking.c
    resample/air.c resample/cut_planes.c resample/embed.c resample/ghosts.c resample/output.c
    resample/owners.c resample/resample.c resample/stencil.c resample/subcells.c
  KERNELS lattice/downsample.c propagate/drag.c propagate/relax.c displacement/report.c
    resample/draw_cells.c resample/draw_splats.c resample/draw_tile.c resample/fragments.c
    resample/sampling.c resample/swept_bounds.c
  DEPENDS anatomy base)
