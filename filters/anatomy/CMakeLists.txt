trocar_add_core(anatomy
  SOURCES anatomy.c body.c bone.c cavities.c components.c morphology.c parts.c profile.c table.c
  KERNELS downsample.c
  DEPENDS base)
