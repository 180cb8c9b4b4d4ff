trocar_add_core(scan
  SOURCES coordinates.c dicom_frame.c scan.c segments.c series.c stored.c uptake.c
    grouping/frame_group.c grouping/overlaps.c grouping/split.c
    resample/grid.c resample/order.c
  KERNELS resample/fill.c
  DEPENDS anatomy base)
