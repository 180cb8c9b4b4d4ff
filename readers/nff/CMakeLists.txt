trocar_add_core(nff
  SOURCES nff.c lexer.c parse.c tessellate.c
  DEPENDS base)
