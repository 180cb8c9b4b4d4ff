vtk_module_add_module(Trocar::ChainMailAdapters
  FORCE_STATIC
  CLASSES vtkChainMail vtkSIChainMailTableProperty vtkTissuePicker
  SOURCES CuttingSurface.cxx Deformer.cxx OutputGrids.cxx)
vtk_module_link(Trocar::ChainMailAdapters PRIVATE TrocarCommon Trocar::chainmail)
