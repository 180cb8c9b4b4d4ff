trocar_add_core(raytrace
  SOURCES coat.c gather.c hierarchy.c job.c raytrace.c region.c shadows.c split.c world.c
  KERNELS cast.c tiles.c walk.c
  DEPENDS base lighting)
