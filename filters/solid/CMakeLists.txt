trocar_add_core(solid SOURCES decimate.c mesh_volume.c solid.c DEPENDS anatomy base)
