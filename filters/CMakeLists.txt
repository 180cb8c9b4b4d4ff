trocar_add_core(base
  SOURCES buffer.c camera.c cpu.c file.c geometry.c image.c list.c parallel.c shapes.c statistics.c
    status.c triangulate.c tuples.c volume.c)

trocar_add_core(lighting
  SOURCES lighting.c rigs.c vertices.c
  KERNELS block.c
  DEPENDS base)

trocar_add_core(shearwarp
  SOURCES bricks.c curve.c factorize.c polygon.c presets.c shearwarp.c transfer.c voxels.c walls.c
  KERNELS composite.c warp.c
  DEPENDS base lighting)

trocar_add_core(chainmail
  SOURCES air.c blades.c canvas.c chainmail.c cuts.c faces.c holds.c lattice.c mesh.c motion.c
    owners.c pieces.c pulls.c setup.c sweep.c timestamps.c
  KERNELS drag.c draw_cells.c draw_patches.c reduce.c relax.c report.c resolve.c sampling.c survey.c
    tile.c
  DEPENDS base)

trocar_add_core(contour
  SOURCES chain.c contour.c join.c metaballs.c outlines.c pieces.c request.c svg.c
  KERNELS classify.c diameter.c march.c output.c regions.c sums.c
  DEPENDS base)

trocar_add_core(raytrace
  SOURCES coat.c hierarchy.c job.c raytrace.c shadows.c split.c world.c
  KERNELS cast.c tiles.c walk.c
  DEPENDS base lighting)
