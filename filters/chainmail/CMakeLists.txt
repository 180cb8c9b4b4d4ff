trocar_add_core(chainmail
  SOURCES air.c blades.c canvas.c chainmail.c cuts.c depths.c faces.c holds.c lattice.c marks.c
    mesh.c motion.c owners.c pieces.c places.c presets.c pulls.c setup.c sweep.c timestamps.c
  KERNELS drag.c draw_cells.c draw_patches.c reduce.c relax.c report.c resolve.c sampling.c survey.c
    tile.c
  DEPENDS anatomy base)
