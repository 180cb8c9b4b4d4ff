trocar_add_core(nff
  SOURCES nff.c parse.c tessellate.c words.c
  DEPENDS base)

trocar_add_core(scan
  SOURCES coordinates.c grouping.c order.c overlaps.c scan.c series.c stored.c
  KERNELS fill.c
  DEPENDS anatomy base)
