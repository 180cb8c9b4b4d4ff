trocar_add_core(lighting
  SOURCES lighting.c normals.c rigs.c vertices.c
  KERNELS blocks.c
  DEPENDS base)
