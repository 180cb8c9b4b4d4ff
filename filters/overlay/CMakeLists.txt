trocar_add_core(overlay
  SOURCES colors.c keyholes.c overlay.c planes.c rasterize.c structures.c trace.c
  KERNELS image_runs.c label_slices.c values.c
  DEPENDS anatomy base contour)
