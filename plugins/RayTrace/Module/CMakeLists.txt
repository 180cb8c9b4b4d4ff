vtk_module_add_module(Trocar::RayTraceAdapters
  FORCE_STATIC
  CLASSES vtkNFFReader vtkRayTrace vtkRayTracedRepresentation vtkSIRayTraceTableProperty
  SOURCES Materials.cxx ReaderClient.cxx Scene.cxx SettingsFields.cxx Tracer.cxx vtkTracedActor.cxx
    vtkTracedPicture.cxx)
vtk_module_link(Trocar::RayTraceAdapters PRIVATE TrocarScene Trocar::nff Trocar::cuda_world Trocar::gpu)
