# The system packages that Trocar needs, and how it gets them.
# shellcheck shell=bash disable=SC2034

build_packages=(build-essential cmake ninja-build liblzo2-dev libdeflate-dev libgdcm-dev libnifti2-dev libteem-dev
  xvfb xauth libgl1-mesa-dri
  # ParaView's CMake files look for these.
  libexpat1-dev libfreetype-dev libgl-dev libjpeg-dev liblzma-dev libpng-dev libx11-dev zlib1g-dev)
paraview_packages=(paraview paraview-dev python3-paraview python3-numpy python3-dev
  # paraview-dev needs these without saying so.
  libdouble-conversion-dev libglew-dev libopenmpi-dev libqt5svg5
  # For the toolbar and the help pages.
  qtbase5-dev qttools5-dev libqt5opengl5-dev libqt5svg5-dev qtxmlpatterns5-dev-tools libqt5sql5-sqlite)
other_paraview_packages=(libtbb-dev xsltproc)
demo_packages=(invesalius-examples python3-pil)
test_packages=("${demo_packages[@]}" libcmocka-dev libosmesa6-dev xdotool iproute2 python3-contourpy
  python3-pydicom python3-nibabel dcmtk libgdcm-tools file admesh dicom3tools plastimatch)
bench_packages=("${demo_packages[@]}" iproute2 libosmesa6-dev libvolpack1-dev python3-contourpy
  python3-pydicom python3-nibabel xdotool mricron-data plastimatch)

requirements="Trocar needs GCC or Clang with OpenMP, CMake 3.21, Ninja, LZO, libdeflate, GDCM, Teem, nifti_clib, and ParaView 5.11 \
or later with its and Qt's development files, Python and NumPy. With no display it needs Xvfb; the demo needs Pillow, \
the tests cmocka, OSMesa, zlib, xdotool, pydicom, nibabel, DCMTK, gdcmconv, admesh, dciodvfy and plastimatch, and the \
benchmarks VolPack and contourpy."

fail() {
  echo "trocar: $*" >&2
  exit 1
}

install_packages() {
  if ! command -v apt-get >/dev/null; then
    for tool in cc c++ cmake ninja "${TROCAR_PARAVIEW:+$TROCAR_PARAVIEW/bin/}pvpython"; do
      command -v "$tool" >/dev/null || fail "$tool is missing. $requirements"
    done
    return
  fi
  local missing as_root=(env DEBIAN_FRONTEND=noninteractive)
  mapfile -t missing < <(comm -23 <(printf '%s\n' "$@" | sort -u) \
    <(dpkg-query -W -f '${db:Status-Status} ${Package}\n' "$@" 2>/dev/null |
      sed -n 's/^installed //p' | sort -u))
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    command -v sudo >/dev/null || fail "Ask an administrator to run: apt-get install ${missing[*]}"
    as_root=(sudo "${as_root[@]}")
  fi
  echo "Installing ${missing[*]}" >&2
  # One unreachable source should not stop packages that come from another.
  "${as_root[@]}" apt-get update -qq >&2 </dev/null || true
  "${as_root[@]}" apt-get install -qq -y --no-install-recommends "${missing[@]}" >&2 </dev/null ||
    fail "Could not install ${missing[*]}."
}
