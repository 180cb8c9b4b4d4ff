/* Turns an array of regions into the columns of a table. */
#include "base/os/threads.h"
#include "contour/contour.h"

#include <string.h>

void trc_tabulate_regions(const trc_region *regions, size_t count,
                          const trc_region_columns *columns)
{
    const trc_region_columns to = *columns;
#pragma omp parallel for num_threads(trc_thread_count()) if (count > 1 << 13)
    for (size_t i = 0; i < count; i++) {
        const trc_region *region = &regions[i];
        to.slices[i] = region->slice, to.holes[i] = region->holes;
        to.values[i] = region->value, to.means[i] = region->mean;
        to.areas[i] = region->area, to.perimeters[i] = region->perimeter;
        to.diameters[i] = region->diameter;
        memcpy(to.centroids[i], region->centroid, sizeof region->centroid);
    }
}
