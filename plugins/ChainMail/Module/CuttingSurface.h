// Converts ChainMail's cutting surface, which may be any data set or a group of them, to the
// triangles that the core takes.
#ifndef TROCAR_CHAINMAIL_CUTTING_SURFACE_H
#define TROCAR_CHAINMAIL_CUTTING_SURFACE_H

#include "chainmail/chainmail.h"

#include <vtkType.h>

#include <vector>

class vtkDataObject;

namespace trocar
{
class CuttingSurface
{
public:
    // Collective. Points `surface` at the triangles of all ranks, which are valid until the next
    // call. `input` may be null.
    trc_status view(vtkDataObject *input, trc_ranks *ranks, trc_surface *surface, trc_error *error);

private:
    trc_status read(vtkDataObject *input, trc_ranks *ranks, trc_error *error);

    std::vector<double> points;
    std::vector<int64_t> triangles;
    vtkMTimeType time = 0;
};
} // namespace trocar
#endif
