paraview_plugin_add_toolbar(CLASS_NAME TrocarToolbar INTERFACES interfaces SOURCES generated)
paraview_add_plugin(TrocarTools
  VERSION "${Trocar_VERSION}"
  UI_INTERFACES ${interfaces}
  UI_RESOURCES icons/icons.qrc
  SOURCES ${generated} TrocarToolbar.cxx Files.cxx UseView.cxx
    mouse/Cut.cxx mouse/Gestures.cxx mouse/MarkPicker.cxx mouse/Mouse.cxx mouse/Picker.cxx
    mouse/Pull.cxx mouse/Release.cxx mouse/RubberBand.cxx
    views/ChainMailDisplay.cxx views/Grid.cxx views/Measurements.cxx views/Overlays.cxx
    views/OverlaySlices.cxx views/Presets.cxx views/ShownPatient.cxx views/Slices.cxx views/ViewRepair.cxx views/Views.cxx
    pipeline/Marks.cxx pipeline/Patient.cxx pipeline/Pipeline.cxx pipeline/Properties.cxx
    pipeline/Refusal.cxx pipeline/UndoScope.cxx)
target_include_directories(TrocarTools PRIVATE "${PROJECT_SOURCE_DIR}/plugins")
# GCC 12 sees uninitialised memory in any copy of a std::variant.
target_compile_options(TrocarTools PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
# Only constants come from the shear-warp core. Linking it would bring in LZO, which is GPL.
target_link_libraries(TrocarTools PRIVATE ParaView::pqApplicationComponents ParaView::RemotingViews
  Trocar::chainmail TrocarCommon)
