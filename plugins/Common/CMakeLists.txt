# What the plugins share. Each plugin links its own copy, so that it loads by itself.
#   pipeline/  runs a core inside a VTK filter, and passes arrays and images to and from it
#   mpi/       ParaView's ranks, and images that are distributed over them
#   view/      cameras, the choice of CPU or GPU, and drawing a picture into a render view
#   lights/    lights from a view, from lamps and from tables
add_library(TrocarCommon STATIC
  pipeline/Arrays.cxx pipeline/BufferPool.cxx pipeline/CoreRunner.cxx pipeline/DirtyExtent.cxx
  pipeline/LabelTable.cxx pipeline/Modality.cxx pipeline/RangedArray.cxx pipeline/Requests.cxx pipeline/Volume.cxx
  mpi/DistributedImage.cxx mpi/Ranks.cxx
  view/Backend.cxx view/CameraProperties.cxx view/DepthPeeler.cxx view/FrameJob.cxx
  view/FullscreenQuad.cxx view/Picture.cxx view/TransferFunctions.cxx view/ViewImage.cxx
  lights/LightFile.cxx lights/Lights.cxx lights/LightTable.cxx)
target_include_directories(TrocarCommon PUBLIC "${PROJECT_SOURCE_DIR}/plugins"
  PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(TrocarCommon PUBLIC Trocar::anatomy Trocar::lighting Trocar::overlay VTK::RenderingOpenGL2
  PRIVATE ParaView::VTKExtensionsIOCore VTK::IOInfovis VTK::ParallelCore)

# Turns data sets into the ray tracer's geometry. Only the plugins that trace rays link it.
add_library(TrocarScene STATIC scene/ExactShapes.cxx scene/World.cxx)
target_link_libraries(TrocarScene PUBLIC TrocarCommon Trocar::raytrace PRIVATE VTK::FiltersGeometry)

set_target_properties(TrocarCommon TrocarScene PROPERTIES CXX_VISIBILITY_PRESET hidden)
