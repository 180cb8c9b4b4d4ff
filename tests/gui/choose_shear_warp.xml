<?xml version="1.0" ?>
<pqevents>
  <pqevent object="pqClientMainWindow/representationToolbar/displayRepresentation/comboBox"
      command="activated" arguments="Shear-Warp"/>
</pqevents>
