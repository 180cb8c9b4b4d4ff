<?xml version="1.0" ?>
<pqevents>
  <pqevent object="pqClientMainWindow/propertiesDock/propertiesPanel/scrollArea/qt_scrollarea_viewport/scrollAreaWidgetContents/PropertiesFrame/ProxyPanel/ApplyCamera/PushButton"
      command="activate" arguments=""/>
  <pqevent object="pqClientMainWindow/menubar/menuFilters/Alphabetical"
      command="activate" arguments="RayTrace"/>
  <pqevent object="pqClientMainWindow/propertiesDock/propertiesPanel/Accept"
      command="activate" arguments=""/>
</pqevents>
