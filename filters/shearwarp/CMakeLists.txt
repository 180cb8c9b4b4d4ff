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
