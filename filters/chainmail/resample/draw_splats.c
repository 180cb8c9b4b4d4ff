/* Draws the voxels of a seam, each by the linear part of its piece's motion. Neighbours overlap, as
 * they need not quite agree. At a face a patch fades to air over one voxel. */
#include "chainmail/resample/tile.h"

#include <math.h>

/* Half the side of a patch, and of the part that may replace tissue; in voxels. */
static const float RADIUS = 1.25F, CORE = 0.51F;

typedef struct placed {
    const trc_patch *patch;
    float shift[3], inverse[3][3];
    float inwards[TRC_MOST_FACES][3], depths[TRC_MOST_FACES], fades[TRC_MOST_FACES];
    bool moves;
    trc_box box;
} placed;

/* Sets the displacement of `patch`, and the derivatives of its position. */
TRC_INLINE bool interpolate(const trc_lattice *lattice, const trc_piece *piece,
                            const trc_patch *patch, float shift[3], float slopes[3][3])
{
    float t[3], per_voxel[3];
    for (int axis = 0; axis < 3; axis++) {
        int stride = lattice->stride[axis];
        t[axis] = (float)(patch->voxel[axis] - (piece->place[axis] - 1) * stride) / (float)stride;
        per_voxel[axis] = 1 / (float)stride;
    }
    for (int axis = 0; axis < 3; axis++) {
        float edges[4], along_x[4], sides[2], along_y[2], side_x[2];
        for (size_t i = 0; i < 4; i++) {
            along_x[i] = piece->corners[2 * i + 1][axis] - piece->corners[2 * i][axis];
            edges[i] = piece->corners[2 * i][axis] + along_x[i] * t[0];
        }
        for (size_t i = 0; i < 2; i++) {
            along_y[i] = edges[2 * i + 1] - edges[2 * i];
            sides[i] = edges[2 * i] + along_y[i] * t[1];
            side_x[i] = along_x[2 * i] + (along_x[2 * i + 1] - along_x[2 * i]) * t[1];
        }
        shift[axis] = sides[0] + (sides[1] - sides[0]) * t[2];
        slopes[axis][0] = (side_x[0] + (side_x[1] - side_x[0]) * t[2]) * per_voxel[0];
        slopes[axis][1] = (along_y[0] + (along_y[1] - along_y[0]) * t[2]) * per_voxel[1];
        slopes[axis][2] = (sides[1] - sides[0]) * per_voxel[2];
        slopes[axis][axis] += 1;
    }
    return shift[0] != 0 || shift[1] != 0 || shift[2] != 0;
}

void TRC_KERNEL(trc_vacate_piece)(trc_tile *tile, const trc_piece *piece, const trc_patch *patches)
{
    for (const trc_patch *patch = patches; piece->moves && patch < patches + piece->patch_count;
         patch++) {
        const int at[3] = {patch->voxel[0], patch->voxel[1], patch->voxel[2]};
        float shift[3], slopes[3][3];
        if (patch->vacates && trc_box_holds(tile->box, at) &&
            interpolate(tile->canvas->mesh->lattice, piece, patch, shift, slopes))
            tile->values[trc_slot_at(tile, at[0], at[1], at[2])] = -INFINITY;
    }
}

/* False if the matrix is all but flat. */
TRC_INLINE bool invert(float m[3][3], float inverse[3][3])
{
#pragma GCC unroll 9
    for (int i = 0; i < 9; i++) {
        int a = (i + 1) % 3, b = (i + 2) % 3, c = (i / 3 + 1) % 3, d = (i / 3 + 2) % 3;
        inverse[i / 3][i % 3] = m[a][c] * m[b][d] - m[a][d] * m[b][c];
    }
    float volume = inverse[0][0] * m[0][0] + inverse[0][1] * m[1][0] + inverse[0][2] * m[2][0];
    for (int i = 0; i < 9; i++)
        inverse[i / 3][i % 3] *= 1 / volume;
    return fabsf(volume) > 1e-3F;
}

/* A face that has drawn back fades evenly about the blade. Any other fades only beyond it, so that
 * a closed cut shows no gap, and tissue at rest keeps its values. */
TRC_INLINE void place_face(placed *at, int i, float slopes[3][3], float low[3], float high[3])
{
    const trc_cut_face *face = &at->patch->faces[i];
    float retreat = 0;
    for (int axis = 0; axis < 3; axis++) {
        at->inwards[i][axis] = (float)face->inwards[axis] / TRC_FACE_UNIT;
        retreat += at->inwards[i][axis] * at->shift[axis];
    }
    at->depths[i] = (float)face->depth / TRC_FACE_UNIT;
    at->fades[i] = retreat < 0 ? 1 : retreat < 1 ? 1 - retreat / 2 : 0.5F;
    for (int axis = 0; axis < 3 && at->depths[i] <= 1; axis++) {
        const float *slope = slopes[axis], *inwards = at->inwards[i];
        float out = -(at->depths[i] + at->fades[i]) *
                    (slope[0] * inwards[0] + slope[1] * inwards[1] + slope[2] * inwards[2]);
        *(out < 0 ? &low[axis] : &high[axis]) += out;
    }
}

TRC_INLINE bool place(const trc_tile *tile, const trc_piece *piece, placed *at)
{
    float slopes[3][3], low[3], high[3];
    at->moves = interpolate(tile->canvas->mesh->lattice, piece, at->patch, at->shift, slopes);
    for (int axis = 0; axis < 3; axis++) {
        float half =
            RADIUS * (fabsf(slopes[axis][0]) + fabsf(slopes[axis][1]) + fabsf(slopes[axis][2]));
        low[axis] = at->shift[axis] - half;
        high[axis] = at->shift[axis] + half;
    }
    for (int i = 0; i < at->patch->face_count; i++)
        place_face(at, i, slopes, low, high);
    for (int axis = 0; axis < 3; axis++) {
        at->box.low[axis] = at->patch->voxel[axis] + (int)ceilf(low[axis]);
        at->box.high[axis] = at->patch->voxel[axis] + (int)floorf(high[axis]) + 1;
    }
    at->box = trc_box_intersect(at->box, tile->box);
    return !trc_box_is_empty(at->box) && invert(slopes, at->inverse);
}

TRC_INLINE trc_floats largest(const trc_floats t[3])
{
    return trc_max(trc_abs(t[0]), trc_max(trc_abs(t[1]), trc_abs(t[2])));
}

/* The last patch before a face reaches out across it. Returns the covers of the points `t`, which
 * are from its centre; zero for those that it misses. */
TRC_INLINE trc_floats find_covers(const placed *at, const trc_floats t[3])
{
    trc_floats cover = trc_splat(1), least_depth = trc_splat(1), back[3] = {t[0], t[1], t[2]};
    for (int i = 0; i < at->patch->face_count; i++) {
        const float *inwards = at->inwards[i];
        trc_floats depth =
            at->depths[i] + inwards[0] * t[0] + inwards[1] * t[1] + inwards[2] * t[2];
        least_depth = trc_min(least_depth, depth);
        cover = trc_min(cover, depth + at->fades[i]);
        trc_floats out = -(inwards[0] * back[0] + inwards[1] * back[1] + inwards[2] * back[2]);
        for (int axis = 0; axis < 3 && at->depths[i] <= 1; axis++)
            back[axis] += inwards[axis] * trc_max(out, trc_splat(0));
    }
    cover = trc_keep(trc_less(largest(back), trc_splat(RADIUS)), trc_max(cover, trc_splat(0)));
    trc_mask inside = trc_less(trc_splat(0), least_depth);
    if (at->patch->parted) {
        /* A bone's face is only roughly a plane, and must not claim a voxel across it. */
        trc_floats bit = TRC_CLUSTER_MIDDLE + trc_round(trc_clamp(t[0], -1, 1)) +
                         3 * trc_round(trc_clamp(t[1], -1, 1)) +
                         9 * trc_round(trc_clamp(t[2], -1, 1));
        trc_mask across = trc_has(1 << trc_to_ints(bit), (int32_t)at->patch->parted);
        cover = trc_select(across, trc_min(cover, trc_splat(0.9F)), cover);
        inside &= ~across;
    }
    return trc_select(inside, cover, -cover);
}

/* Four voxels of a row to each quad. */
typedef struct spans {
    float first[3][TRC_QUADS];
    const char *values[TRC_QUADS];
} spans;

TRC_INLINE void draw_spans(trc_tile *tile, const placed *at, const spans *spans, int count)
{
    trc_floats voxel[3], from_centre[3], t[3], offsets[3];
    for (int axis = 0; axis < 3; axis++)
        voxel[axis] = trc_spread_over_quads(spans->first[axis]);
    voxel[0] += trc_to_floats(trc_lane_numbers() & 3);
    trc_floats known = (trc_floats)trc_load_quads(spans->values, 0);
    trc_mask taken = trc_less(trc_splat((float)tile->canvas->mesh->lattice->lowest[1]), known);
    trc_mask hit =
        trc_mask_of((1U << 4 * count) - 1) & trc_less(voxel[0], trc_splat((float)at->box.high[0]));
    /* A patch at rest only adds its face to the room that others have left. */
    if (!at->moves && !trc_any(hit &= trc_equal(known, known) & ~taken))
        return;
    for (int axis = 0; axis < 3; axis++)
        from_centre[axis] = voxel[axis] - (float)at->patch->voxel[axis] - at->shift[axis];
    for (int axis = 0; axis < 3; axis++) {
        t[axis] = at->inverse[axis][0] * from_centre[0] + at->inverse[axis][1] * from_centre[1] +
                  at->inverse[axis][2] * from_centre[2];
        offsets[axis] = t[axis] - from_centre[axis] - at->shift[axis];
    }
    trc_floats covers = find_covers(at, t);
    trc_mask core = trc_less(largest(t), trc_splat(at->moves ? CORE : 0));
    uint32_t bits = trc_bits(hit & trc_less(trc_splat(0), trc_abs(covers)) & (~taken | core));
    trc_hits *hits = &tile->hits;
    trc_store(hits->fringes + hits->count,
              trc_compress(bits, (trc_ints)trc_keep(~core, trc_splat(1))));
    hits->from_moving |= at->moves;
    trc_store(hits->covers + hits->count, trc_compress(bits, (trc_ints)covers));
    for (int lane = 0; lane < TRC_LANES; lane++)
        hits->patches[hits->count + lane] = at->patch;
    trc_ints slots = trc_to_ints(voxel[0]) + trc_to_ints(voxel[1]) * TRC_TILE_WIDTH +
                     trc_to_ints(voxel[2]) * TRC_TILE_SLICE + trc_slot_at(tile, 0, 0, 0);
    trc_add_hits(hits, bits, slots, offsets);
    trc_make_room(tile);
}

TRC_INLINE void draw_patch(trc_tile *tile, const placed *at)
{
    enum { BATCH = 16 };
    /* What is drawn must not depend on where a batch ends, or ranks would differ. */
    if (!at->moves && tile->hits.from_moving)
        TRC_KERNEL(trc_resolve_hits)(tile);
    const trc_box *box = &at->box;
    int x = box->low[0], y = box->low[1], z = box->low[2];
    while (z < box->high[2]) {
        /* Listing several first gives the stores time to land before they are loaded whole. */
        spans listed[BATCH];
        int count = 0;
        for (int i = 0; i < BATCH * TRC_QUADS && (z < box->high[2] || i % TRC_QUADS); i++) {
            spans *spans = &listed[i / TRC_QUADS];
            bool inside = z < box->high[2];
            spans->first[0][i % TRC_QUADS] = (float)x;
            spans->first[1][i % TRC_QUADS] = (float)y;
            spans->first[2][i % TRC_QUADS] = (float)z;
            spans->values[i % TRC_QUADS] =
                (const char *)(tile->values + (inside ? trc_slot_at(tile, x, y, z) : 0));
            count += inside;
            x = x + 4 < box->high[0] ? x + 4 : box->low[0];
            y += x == box->low[0];
            z += y == box->high[1];
            y = y == box->high[1] ? box->low[1] : y;
        }
        for (const spans *next = listed; count > 0; count -= TRC_QUADS)
            draw_spans(tile, at, next++, count < TRC_QUADS ? count : TRC_QUADS);
    }
}

void TRC_KERNEL(trc_draw_piece)(trc_tile *tile, const trc_piece *piece, const trc_patch *patches)
{
    placed at;
    for (at.patch = patches; at.patch < patches + piece->patch_count; at.patch++)
        if (at.patch->sheet && (piece->moves || at.patch->face_count) && place(tile, piece, &at))
            draw_patch(tile, &at);
}
