// Keeps the Values of MarchingSquares finite, because ParaView reads infinity in a state file as 0.
#ifndef TROCAR_CONTOUR_FINITE_VALUES_H
#define TROCAR_CONTOUR_FINITE_VALUES_H

namespace trocar
{
// From now on, replaces each infinite value with 1e308 of the same sign. Returns false in a server.
bool keepValuesFinite() noexcept;
} // namespace trocar
#endif
