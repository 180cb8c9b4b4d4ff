trocar_add_core(anatomy
  SOURCES anatomy.c body.c bone.c cavities.c components.c envelope.c morphology.c parts.c
    profile.c removal.c table.c
  KERNELS clean.c downsample.c
  DEPENDS base)
