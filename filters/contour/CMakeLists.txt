trocar_add_core(contour
  SOURCES border.c chain.c contour.c flood.c join.c metaballs.c organ.c outlines.c pieces.c request.c
    seed.c svg.c
  KERNELS classify.c diameter.c march.c output.c regions.c sums.c
  DEPENDS anatomy base)
