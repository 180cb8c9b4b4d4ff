/* Gives voxels their materials. It is inline so that each kernel compiles it for its own
 * instruction set. */
#ifndef TRC_CHAINMAIL_LATTICE_MATERIALS_H
#define TRC_CHAINMAIL_LATTICE_MATERIALS_H

#include "anatomy/parts.h"
#include "chainmail/lattice/nodes.h"

#include <string.h>

static inline void trc_find_materials_by_value(const trc_lattice *lattice, int count,
                                               const double *restrict values,
                                               uint8_t *restrict materials)
{
    int sorted = lattice->table.sorted_count;
    /* A long table needs a binary search. For a short one, a pass for each tissue vectorises. */
    if (sorted > 16) {
        for (int x = 0; x < count; x++)
            materials[x] =
                isnan(values[x]) ? 0 : trc_count_up_to(lattice->lowest + 1, sorted, values[x]);
        return;
    }
    memset(materials, 0, count);
    for (int material = 1; material <= sorted; material++) {
        double lowest = lattice->lowest[material];
        for (int x = 0; x < count; x++)
            materials[x] += values[x] >= lowest;
    }
}

/* Reads `count` voxels along x from `at`, and sets their values and their materials. */
static inline void trc_read_voxel_materials(const trc_lattice *lattice, const int at[3], int count,
                                            double *restrict values, uint8_t *restrict materials)
{
    const trc_tissue_table *table = &lattice->table;
    trc_volume_read_span(&lattice->scan, at, count, values);
    trc_find_materials_by_value(lattice, count, values, materials);
    if (!table->anatomy)
        return;
    uint8_t parts[TRC_MAX_VOLUME_SIDE];
    trc_classify_voxels(table->anatomy, at, count, values, parts);
    for (int part = 0; part <= TRC_PART_BONE; part++) {
        uint8_t material = table->material_of_part[part];
        for (int x = 0; part != TRC_PART_SOFT && x < count; x++)
            materials[x] = parts[x] == part ? material : materials[x];
    }
}

#endif
