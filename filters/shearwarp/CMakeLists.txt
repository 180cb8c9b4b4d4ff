trocar_add_core(shearwarp
  SOURCES lookups.c presets.c render.c shearwarp.c
    classify/bricks.c classify/labels.c classify/overlay.c classify/preintegration.c
    classify/transfer_function.c classify/voxels.c
    shadows/extinction.c shadows/groups.c shadows/light_volume.c shadows/shadows.c
    factorize/clip_planes.c factorize/factorize.c factorize/polygon.c
    distribute/compression.c distribute/partition_planes.c distribute/sort_last.c
  KERNELS classify/copy_slice.c classify/measure_layer.c classify/overlay_block.c
    shadows/occlusion.c shadows/sweep.c
    composite/composite.c distribute/packed_rows.c warp/warp.c
  DEPENDS anatomy base lighting overlay)
if(TROCAR_LZO)
  find_library(LZO lzo2 REQUIRED)
  target_link_libraries(trocar_shearwarp PRIVATE "${LZO}")
  target_compile_definitions(trocar_shearwarp PRIVATE TRC_WITH_LZO)
endif()
