"""Draws labels or a PET on a CT, and prints the labels' volumes: overlay.py SCAN OVERLAY OUT.png"""

import sys

from paraview import simple

scan, source = (simple.ScanReader(FileName=path) for path in sys.argv[1:3])
overlay = simple.AddOverlay(Input=scan, Source=source)
simple.SaveData(sys.argv[3], simple.ShearWarpImage(Input=overlay, AmbientOcclusion=0.6))

table = simple.servermanager.Fetch(overlay, idx=1)
for row in range(table.GetNumberOfRows()):
    name, volume = (table.GetValueByName(row, column) for column in ("Name", "Volume"))
    print(f"{name.ToString()}: {volume.ToDouble():.1f} ml")
