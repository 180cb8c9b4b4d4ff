<ServerManagerConfiguration>
  <ProxyGroup name="sources">
    <SourceProxy name="NFFReader" label="NFF Reader" class="vtkNFFReader">
      <Documentation short_help="Reads a scene in Haines's Neutral File Format.">Reads a scene in the
      Neutral File Format of the Standard Procedural Databases, as triangles with the cell arrays
      Color and Material. Its exact shapes, camera and lights go along in field data, for the ray
      tracer.</Documentation>
      <StringVectorProperty name="FileName" command="SetFileName"
          number_of_elements="1" panel_visibility="never">
        <FileListDomain name="files"/>
        <Documentation>The scene.</Documentation>
      </StringVectorProperty>
      <Property name="ApplyCamera">
        <Documentation>Gives the active view the file's camera.</Documentation>
      </Property>
      <DoubleVectorProperty name="SceneCamera" command="GetSceneCamera" information_only="1"
          number_of_elements="10" default_values="0 0 0 0 0 0 0 0 0 0" panel_visibility="never">
        <SimpleDoubleInformationHelper/>
        <Documentation>The file's position, focal point, view up and view angle.</Documentation>
      </DoubleVectorProperty>
      <Hints>
        <ReaderFactory extensions="nff NFF Nff" file_description="NFF scenes"/>
        <RepresentationType view="RenderView" type="Ray Traced"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
