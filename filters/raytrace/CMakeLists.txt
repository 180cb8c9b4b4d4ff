trocar_add_core(raytrace
  SOURCES raytrace.c gather.c job.c region.c shadows.c
    world/materials.c world/primitives.c bvh/build.c bvh/sah.c
  KERNELS traversal/batch.c shading/vertex_shadows.c sampling/tiles.c
  DEPENDS base lighting)
