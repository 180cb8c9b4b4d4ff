        <EnumerationDomain name="enum">
          <Entry text="Auto" value="0"/>
          <Entry text="CPU" value="1"/>
          <Entry text="CUDA" value="2"/>
        </EnumerationDomain>
