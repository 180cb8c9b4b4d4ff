trocar_add_core(anatomy
  SOURCES anatomy.c body.c bone.c brain.c cavities.c components.c envelope.c morphology.c parts.c
    profile.c removal.c table.c tissues.c
  KERNELS clean.c downsample.c labelling.c
  DEPENDS base)
