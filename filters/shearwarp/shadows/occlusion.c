/* Finds the ambient light of cells. It casts rays all round, since a cell has no normal. The light
 * on a surface that faces the most open way follows from their mean transmittance and its first
 * moment (Ramamoorthi and Hanrahan, 2001). */
#include "shearwarp/shadows/occlusion.h"

#include "base/simd/functions.h"
#include "shearwarp/shadows/transmittance.h"

/* No sample looks up a cell that is further than this from all tissue. */
enum { LOOKUP_REACH = 3 };
/* A cell with at least this extinction lets in no light. */
enum { OPAQUE = 230 };

/* Sets `near` for each cell of a row from `first`, if any cell within LOOKUP_REACH along y and z
 * absorbs light. */
static void find_tissue(const uint8_t *first, int count, ptrdiff_t row, ptrdiff_t slice,
                        uint8_t *restrict near)
{
    memset(near, 0, count);
    for (int z = -LOOKUP_REACH; z <= LOOKUP_REACH; z++)
        for (int x = 0; x < count; x++)
            for (int y = -LOOKUP_REACH; y <= LOOKUP_REACH; y++)
                near[x] |= first[z * slice + y * row + x];
}

TRC_INLINE trc_floats cast_rays(const trc_occlusion_job *job, const uint8_t *cells)
{
    trc_floats sum = {0};
    trc_vectors moment = {0};
    for (const trc_occlusion_ray *ray = job->rays; ray < job->rays + TRC_OCCLUSION_RAYS; ray++) {
        trc_ints squares = {0};
        for (int step = 0; step < job->step_count; step++) {
            trc_ints root = trc_load_bytes(cells + ray->steps[step]);
            squares += trc_dot_pairs(root, root);
        }
        trc_floats depth = trc_to_floats(squares) * job->step_depth,
                   passed = TRC_TRANSMITTANCE(depth);
        sum += passed;
        moment = trc_vectors_add_scaled(moment, trc_vectors_broadcast(ray->direction), passed);
    }
    return trc_min((sum + 2 * trc_vectors_length(moment)) * (1.0F / TRC_OCCLUSION_RAYS),
                   trc_broadcast(1));
}

void TRC_KERNEL(trc_occlude_slice)(const void *context, int slice)
{
    const trc_occlusion_job *job = context;
    const ptrdiff_t row = job->around.high[0] - job->around.low[0],
                    area = row * (job->around.high[1] - job->around.low[1]);
    const int width = job->box.high[0] - job->box.low[0];
    uint8_t near[TRC_MAX_VOLUME_SIDE + 4 * TRC_LIGHT_MARGIN + TRC_LANES];
    for (int y = job->box.low[1]; y < job->box.high[1]; y++) {
        const int at[3] = {job->box.low[0], y, job->box.low[2] + slice};
        const uint8_t *extinction = job->extinction + trc_box_index(job->around, at);
        trc_light_cell *cells = trc_light_cell_at(job->light, at);
        find_tissue(extinction - LOOKUP_REACH, width + 2 * LOOKUP_REACH + TRC_LANES, row, area,
                    near);
        for (int x = 0; x < width; x += TRC_LANES) {
            trc_ints any = {0};
            for (int shift = 0; shift <= 2 * LOOKUP_REACH; shift++)
                any |= trc_load_bytes(near + x + shift);
            trc_mask is_near = trc_test_bits(any, UINT8_MAX);
            trc_mask is_open =
                trc_less_ints(trc_load_bytes(extinction + x), trc_broadcast_int(OPAQUE));
            trc_floats light =
                trc_any(is_near & is_open) ? cast_rays(job, extinction + x) : trc_broadcast(0);
            trc_ints bytes = trc_to_ints(
                trc_select(is_near, trc_select_or_zero(is_open, light), trc_broadcast(1)) * 255 +
                0.5F);
            for (int lane = 0; lane < TRC_LANES && x + lane < width; lane++)
                cells[x + lane].ambient = (uint8_t)bytes[lane];
        }
    }
}
