vtk_module_add_module(Trocar::ShearWarpAdapters
  FORCE_STATIC
  CLASSES vtkScanSurvey vtkSIShearWarpTableProperty vtkSMShearWarpRepresentationProxy vtkShearWarpImage
    vtkShearWarpRepresentation
  SOURCES OverlayColors.cxx VolumeMixer.cxx VolumeRenderer.cxx vtkShearWarpMapper.cxx)
vtk_module_link(Trocar::ShearWarpAdapters PRIVATE TrocarCommon Trocar::cuda_volume Trocar::gpu)
