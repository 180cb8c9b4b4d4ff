trocar_add_core(scan
  SOURCES coordinates.c grouping.c order.c overlaps.c scan.c series.c stored.c
  KERNELS fill.c
  DEPENDS anatomy base)
