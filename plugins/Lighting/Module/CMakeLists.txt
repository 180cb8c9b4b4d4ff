vtk_module_add_module(Trocar::LightingAdapters
  FORCE_STATIC
  CLASSES vtkLamp vtkMultiLight vtkSMLitPLYInitializationHelper vtkUnlitRepresentation
  SOURCES Normals.cxx)
vtk_module_link(Trocar::LightingAdapters PRIVATE TrocarScene Trocar::lighting)
