"""Ray traces the bone of a CT, with shadows: ray_trace.py SCAN OUT.png"""

import sys

from paraview import simple

scan = simple.ScanReader(FileName=sys.argv[1])
bone = simple.ScanSurface(Input=scan)
simple.SaveData(sys.argv[2], simple.RayTrace(Input=bone, Color=[1, 0.95, 0.85]))
