#include "anatomy/parts.h"

void trc_anatomy_classify(const trc_anatomy *anatomy, const int at[3], int count,
                          const double *values, uint8_t *parts)
{
    trc_classify_voxels(anatomy, at, count, values, parts);
}
