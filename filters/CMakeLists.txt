trocar_add_core(base
  SOURCES buffer.c camera.c cpu.c fetch.c file.c geometry.c image.c layers.c list.c machine.c
    mixture.c parallel.c ranks.c shapes.c shares.c sight.c statistics.c status.c subprocess.c
    subprocess_helper.c threads.c triangulate.c tuples.c volume.c)

trocar_add_core(anatomy
  SOURCES anatomy.c bone.c cavities.c components.c morphology.c parts.c profile.c table.c
  KERNELS downsample.c
  DEPENDS base)

trocar_add_core(lighting
  SOURCES lighting.c normals.c rigs.c vertices.c
  KERNELS block.c
  DEPENDS base)

trocar_add_core(shearwarp
  SOURCES borders.c bricks.c compression.c curve.c factorize.c picture.c polygon.c presets.c
    shearwarp.c transfer.c tree.c voxels.c walls.c
  KERNELS composite.c parcels.c warp.c
  DEPENDS anatomy base lighting)
if(TROCAR_LZO)
  find_library(LZO lzo2 REQUIRED)
  target_link_libraries(trocar_shearwarp PRIVATE "${LZO}")
  target_compile_definitions(trocar_shearwarp PRIVATE TRC_WITH_LZO)
endif()

trocar_add_core(chainmail
  SOURCES air.c blades.c canvas.c chainmail.c cuts.c depths.c faces.c holds.c lattice.c marks.c
    mesh.c motion.c owners.c pieces.c places.c presets.c pulls.c setup.c sweep.c timestamps.c
  KERNELS drag.c draw_cells.c draw_patches.c reduce.c relax.c report.c resolve.c sampling.c survey.c
    tile.c
  DEPENDS anatomy base)

trocar_add_core(contour
  SOURCES border.c chain.c contour.c flood.c join.c metaballs.c organ.c outlines.c pieces.c request.c
    seed.c svg.c
  KERNELS classify.c diameter.c march.c output.c regions.c sums.c
  DEPENDS anatomy base)

trocar_add_core(raytrace
  SOURCES coat.c gather.c hierarchy.c job.c raytrace.c region.c shadows.c split.c world.c
  KERNELS cast.c tiles.c walk.c
  DEPENDS base lighting)
