trocar_add_core(nff
  SOURCES nff.c parse.c tessellate.c words.c
  DEPENDS base)
