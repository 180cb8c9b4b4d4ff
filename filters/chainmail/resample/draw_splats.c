#include "chainmail/resample/draw_splats.h"

#include "chainmail/resample/fragments.h"

#include <math.h>

/* A splat is a cube around its voxel, and RADIUS is half its side, in voxels. CORE is half the side
 * of its middle, which alone may replace other tissue. The rest of the splat is its fringe. */
static const float RADIUS = 1.25F, CORE = 0.51F;
/* A field that can turn gives exact slopes, so its splats need little overlap. They must still
 * reach the next voxel, where an intact cell may begin. */
static const float SMOOTH_RADIUS = 1.05F;

/* How far the fades of released bone and of its flesh draw back as they part, in voxels. Where
 * splats overlap the furthest plane shows, so the two add up to more than the one voxel of a fade.
 */
static const float BONE_SHARE = 0.15F, FLESH_SHARE = 1.3F;

/* A splat under the current field. Lengths are in voxels. */
typedef struct mapped_splat {
    const trc_voxel_splat *splat;
    /* Its displacement, and the inverse of the deformation gradient there. */
    float shift[3], inverse[3][3];
    /* For each cut plane: its normal into the tissue, its distance from the splat's centre, and the
     * distance beyond the plane at which the splat has faded to air. */
    float inwards[TRC_MAX_CUT_PLANES][3], depths[TRC_MAX_CUT_PLANES], fades[TRC_MAX_CUT_PLANES];
    int plane_count;
    float radius;
    bool moves, can_turn;
    trc_box box;
} mapped_splat;

/* Interpolates the subcell's corners trilinearly at `splat`. Sets `shift` to the displacement and
 * `slopes` to the deformation gradient. Returns whether the splat has to be drawn anew, because it
 * moves or a kerf changes it. */
TRC_INLINE bool interpolate(const trc_lattice *lattice, const trc_subcell *subcell,
                            const trc_voxel_splat *splat, float shift[3], float slopes[3][3])
{
    float t[3], per_voxel[3];
    for (int axis = 0; axis < 3; axis++) {
        int stride = lattice->stride[axis];
        t[axis] = (float)(splat->voxel[axis] - (subcell->index[axis] - 1) * stride) / (float)stride;
        per_voxel[axis] = 1 / (float)stride;
    }
    for (int axis = 0; axis < 3; axis++) {
        float edges[4], along_x[4], sides[2], along_y[2], side_x[2];
        for (size_t i = 0; i < 4; i++) {
            along_x[i] = subcell->corners[2 * i + 1][axis] - subcell->corners[2 * i][axis];
            edges[i] = subcell->corners[2 * i][axis] + along_x[i] * t[0];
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
    return shift[0] != 0 || shift[1] != 0 || shift[2] != 0 || splat->sawn_planes;
}

void TRC_KERNEL(trc_vacate_subcell)(trc_voxel_tile *tile, const trc_subcell *subcell,
                                    const trc_voxel_splat *splats)
{
    for (const trc_voxel_splat *splat = splats;
         subcell->moves && splat < splats + subcell->splat_count; splat++) {
        const int voxel[3] = {splat->voxel[0], splat->voxel[1], splat->voxel[2]};
        float shift[3], slopes[3][3];
        if (splat->vacates && trc_box_holds(tile->box, voxel) &&
            interpolate(tile->output->embedding->lattice, subcell, splat, shift, slopes))
            tile->values[trc_slot_at(tile, voxel[0], voxel[1], voxel[2])] = -INFINITY;
    }
}

/* Inverts `m`. Returns false if it is almost singular. */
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

/* Returns how far beyond plane `i` a splat has faded to air, in a field that only slides. If the
 * tissue has moved back from the blade, the fade is centred on the plane. Otherwise it lies wholly
 * beyond the plane, so that a closed cut shows no gap and tissue at rest keeps its values. */
TRC_INLINE float sliding_fade(const mapped_splat *mapped, int i)
{
    float retreat = 0;
    for (int axis = 0; axis < 3; axis++)
        retreat += mapped->inwards[i][axis] * mapped->shift[axis];
    return retreat < 0 ? 1 : retreat < 1 ? 1 - retreat / 2 : 0.5F;
}

/* Does the same in a field that can turn, where only the subcell's opening tells of a gap. Released
 * bone keeps most of its fade, and the flesh gives way for it, so that no tissue is counted twice.
 */
TRC_INLINE float turning_fade(const mapped_splat *mapped, int i, float opening)
{
    int side = i == mapped->plane_count - 1 ? mapped->splat->release_side : TRC_NOT_RELEASED;
    bool is_flesh = side == TRC_ON_FLESH || side == TRC_IN_FLESH;
    float share = side == TRC_ON_BONE ? BONE_SHARE
                  : !mapped->moves    ? 0
                  : is_flesh          ? FLESH_SHARE
                                      : 0.5F;
    return 1 - share * (opening < 1 ? opening : 1);
}

/* Sets up cut plane `i`, and widens `low` and `high` to cover its fade. */
TRC_INLINE void map_plane(mapped_splat *mapped, int i, float slopes[3][3],
                          const trc_subcell *subcell, float low[3], float high[3])
{
    const trc_cut_plane *plane = &mapped->splat->planes[i];
    for (int axis = 0; axis < 3; axis++)
        mapped->inwards[i][axis] = (float)plane->inwards[axis] / TRC_CUT_PLANE_UNIT;
    bool is_sawn = mapped->splat->sawn_planes >> i & 1;
    mapped->depths[i] = (float)plane->depth / TRC_CUT_PLANE_UNIT - (is_sawn ? TRC_HALF_KERF : 0);
    mapped->fades[i] = is_sawn            ? 0.5F
                       : mapped->can_turn ? turning_fade(mapped, i, subcell->opening)
                                          : sliding_fade(mapped, i);
    for (int axis = 0; axis < 3 && mapped->depths[i] <= 1; axis++) {
        const float *slope = slopes[axis], *inwards = mapped->inwards[i];
        float out = -(mapped->depths[i] + mapped->fades[i]) *
                    (slope[0] * inwards[0] + slope[1] * inwards[1] + slope[2] * inwards[2]);
        *(out < 0 ? &low[axis] : &high[axis]) += out;
    }
}

/* Fills in `mapped`, whose splat is set. Returns false if the splat misses the tile or has
 * collapsed. */
TRC_INLINE bool map_splat(const trc_voxel_tile *tile, const trc_subcell *subcell,
                          mapped_splat *mapped)
{
    float slopes[3][3], low[3], high[3];
    mapped->moves = interpolate(tile->output->embedding->lattice, subcell, mapped->splat,
                                mapped->shift, slopes);
    for (int axis = 0; axis < 3; axis++) {
        float half = mapped->radius *
                     (fabsf(slopes[axis][0]) + fabsf(slopes[axis][1]) + fabsf(slopes[axis][2]));
        low[axis] = mapped->shift[axis] - half;
        high[axis] = mapped->shift[axis] + half;
    }
    mapped->plane_count = mapped->splat->plane_count +
                          (mapped->can_turn && mapped->splat->release_side == TRC_IN_FLESH);
    for (int i = 0; i < mapped->plane_count; i++)
        map_plane(mapped, i, slopes, subcell, low, high);
    for (int axis = 0; axis < 3; axis++) {
        mapped->box.low[axis] = mapped->splat->voxel[axis] + (int)ceilf(low[axis]);
        mapped->box.high[axis] = mapped->splat->voxel[axis] + (int)floorf(high[axis]) + 1;
    }
    mapped->box = trc_box_intersect(mapped->box, tile->box);
    return !trc_box_is_empty(mapped->box) && invert(slopes, mapped->inverse);
}

TRC_INLINE trc_floats largest(const trc_floats t[3])
{
    return trc_max(trc_abs(t[0]), trc_max(trc_abs(t[1]), trc_abs(t[2])));
}

/* Returns the splat's coverage of the points `t`, which are offsets from its centre at rest. The
 * coverage is zero where the splat misses, and is negated outside a cut plane. A splat within one
 * voxel of a plane is extended across it, to draw the whole fade. */
TRC_INLINE trc_floats find_coverages(const mapped_splat *mapped, const trc_floats t[3])
{
    /* `back` is `t`, slid back along the normals of near planes until it is level with the centre.
     * Testing `back` against the radius is what extends the splat. */
    trc_floats coverage = trc_broadcast(1), least_depth = trc_broadcast(1),
               back[3] = {t[0], t[1], t[2]};
    for (int i = 0; i < mapped->plane_count; i++) {
        const float *inwards = mapped->inwards[i];
        trc_floats depth =
            mapped->depths[i] + inwards[0] * t[0] + inwards[1] * t[1] + inwards[2] * t[2];
        least_depth = trc_min(least_depth, depth);
        coverage = trc_min(coverage, depth + mapped->fades[i]);
        trc_floats out = -(inwards[0] * back[0] + inwards[1] * back[1] + inwards[2] * back[2]);
        for (int axis = 0; axis < 3 && mapped->depths[i] <= 1; axis++)
            back[axis] += inwards[axis] * trc_max(out, trc_broadcast(0));
    }
    coverage = trc_select_or_zero(trc_less(largest(back), trc_broadcast(mapped->radius)),
                                  trc_max(coverage, trc_broadcast(0)));
    trc_mask inside = trc_less(trc_broadcast(0), least_depth);
    if (mapped->splat->across_release) {
        /* The surface of bone is only roughly a plane, so a voxel across the release never counts
         * as inside. `bit` numbers the nearest voxel in the splat's 3 x 3 x 3 stencil. */
        trc_floats bit = TRC_STENCIL_CENTRE + trc_round(trc_clamp(t[0], -1, 1)) +
                         3 * trc_round(trc_clamp(t[1], -1, 1)) +
                         9 * trc_round(trc_clamp(t[2], -1, 1));
        trc_mask across =
            trc_test_bits(1 << trc_to_ints(bit), (int32_t)mapped->splat->across_release);
        coverage = trc_select(across, trc_min(coverage, trc_broadcast(0.9F)), coverage);
        inside &= ~across;
    }
    return trc_select(inside, coverage, -coverage);
}

/* A span is four voxels along x, and fills one quad of SIMD lanes. This has a span for each quad:
 * its first voxel, and the address of its values in the tile. */
typedef struct spans {
    float first[3][TRC_QUADS];
    const char *values[TRC_QUADS];
} spans;

/* Adds a fragment for each voxel that the splat covers in the first `count` spans. */
TRC_INLINE void draw_spans(trc_voxel_tile *tile, const mapped_splat *mapped, const spans *spans,
                           int count)
{
    trc_floats voxel[3], from_centre[3], t[3], offsets[3];
    for (int axis = 0; axis < 3; axis++)
        voxel[axis] = trc_broadcast_per_quad(spans->first[axis]);
    voxel[0] += trc_to_floats(trc_lane_numbers() & 3);
    trc_floats known = (trc_floats)trc_load_quads(spans->values, 0);
    /* `lowest[1]` is the first tissue's lowest value, so a voxel above it has tissue already. */
    trc_mask taken =
        trc_less(trc_broadcast((float)tile->output->embedding->lattice->lowest[1]), known);
    trc_mask covered = trc_mask_from_bits((1U << 4 * count) - 1) &
                       trc_less(voxel[0], trc_broadcast((float)mapped->box.high[0]));
    /* A splat at rest only draws its cut surface into the space that other tissue has left. It
     * skips voxels that are NaN in the tile, because nothing has moved there. */
    if (!mapped->moves && !trc_any(covered &= trc_equal(known, known) & ~taken))
        return;
    for (int axis = 0; axis < 3; axis++)
        from_centre[axis] = voxel[axis] - (float)mapped->splat->voxel[axis] - mapped->shift[axis];
    for (int axis = 0; axis < 3; axis++) {
        t[axis] = mapped->inverse[axis][0] * from_centre[0] +
                  mapped->inverse[axis][1] * from_centre[1] +
                  mapped->inverse[axis][2] * from_centre[2];
        offsets[axis] = t[axis] - from_centre[axis] - mapped->shift[axis];
    }
    trc_floats coverages = find_coverages(mapped, t);
    trc_mask core = trc_less(largest(t), trc_broadcast(mapped->moves ? CORE : 0));
    uint32_t bits =
        trc_movemask(covered & trc_less(trc_broadcast(0), trc_abs(coverages)) & (~taken | core));
    trc_voxel_fragments *fragments = &tile->fragments;
    trc_store(fragments->fringes + fragments->count,
              trc_compress(bits, (trc_ints)trc_select_or_zero(~core, trc_broadcast(1))));
    fragments->from_moving |= mapped->moves;
    trc_store(fragments->coverages + fragments->count, trc_compress(bits, (trc_ints)coverages));
    for (int lane = 0; lane < TRC_LANES; lane++)
        fragments->splats[fragments->count + lane] = mapped->splat;
    trc_ints slots = trc_to_ints(voxel[0]) + trc_to_ints(voxel[1]) * TRC_VOXEL_TILE_WIDTH +
                     trc_to_ints(voxel[2]) * TRC_VOXEL_TILE_SLICE + trc_slot_at(tile, 0, 0, 0);
    trc_add_fragments(fragments, bits, slots, offsets);
    trc_flush_if_full(tile);
}

TRC_INLINE void draw_splat(trc_voxel_tile *tile, const mapped_splat *mapped)
{
    enum { BATCH = 16 };
    /* A splat at rest reads the tile, so the fragments of moving splats must be resolved first.
     * Otherwise the result would depend on where a batch ends, and so on the number of ranks. */
    if (!mapped->moves && tile->fragments.from_moving)
        TRC_KERNEL(trc_resolve_fragments)(tile);
    const trc_box *box = &mapped->box;
    int x = box->low[0], y = box->low[1], z = box->low[2];
    while (z < box->high[2]) {
        /* Several spans are listed before any is drawn. Loading a vector straight after the scalar
         * stores that filled it would stall. */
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
            draw_spans(tile, mapped, next++, count < TRC_QUADS ? count : TRC_QUADS);
    }
}

/* Returns whether tissue may have left any voxel in `box` with nothing but air to replace it. */
TRC_INLINE bool has_gap(const trc_voxel_tile *tile, trc_box box)
{
    box = trc_box_intersect(box, tile->box);
    const trc_floats tissue = trc_broadcast((float)tile->output->embedding->lattice->lowest[1]);
    for (int x = box.low[0]; x < box.high[0]; x += TRC_LANES) {
        trc_mask inside = trc_less_ints(trc_lane_numbers(), trc_broadcast_int(box.high[0] - x));
        for (int z = box.low[2]; z < box.high[2]; z++) {
            const float *row = tile->values + trc_slot_at(tile, x, box.low[1], z);
            trc_floats least = trc_broadcast(INFINITY);
            for (int y = box.low[1]; y < box.high[1]; y++, row += TRC_VOXEL_TILE_WIDTH)
                least = trc_min(trc_load(row), least);
            if (trc_any(inside & ~trc_less(tissue, least)))
                return true;
        }
    }
    return false;
}

void TRC_KERNEL(trc_draw_subcell)(trc_voxel_tile *tile, const trc_subcell *subcell,
                                  const trc_voxel_splat *splats)
{
    /* A subcell at rest only draws into gaps, and most of a release has none near it. */
    if (!subcell->moves && tile->fragments.from_moving)
        TRC_KERNEL(trc_resolve_fragments)(tile);
    if (!subcell->moves && !has_gap(tile, subcell->bounds))
        return;
    mapped_splat mapped;
    mapped.can_turn = tile->output->field->slopes != NULL;
    mapped.radius = mapped.can_turn && subcell->moves ? SMOOTH_RADIUS : RADIUS;
    for (mapped.splat = splats; mapped.splat < splats + subcell->splat_count; mapped.splat++)
        /* A splat of air has an empty `blend_mask`. */
        if (mapped.splat->blend_mask && (subcell->moves || mapped.splat->plane_count) &&
            map_splat(tile, subcell, &mapped))
            draw_splat(tile, &mapped);
}
