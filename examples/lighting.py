"""Lights the bone of a CT with a surgical lamp, and saves it in colour: lighting.py SCAN OUT.ply"""

import sys

from paraview import simple

scan = simple.ScanReader(FileName=sys.argv[1])
bone = simple.ScanSurface(Input=scan)
lit = simple.MultiLight(Input=bone, Rig="Surgical Lamp", Shadows=1)
simple.SaveData(sys.argv[2], lit)
