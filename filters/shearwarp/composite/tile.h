/* The state of one tile of the intermediate image while slices are composited into it.
 *
 * A *packet* is the rays in one SIMD vector. It is four rays wide, and has one row for each *quad*,
 * or group of four lanes. On a GPU, a packet and a tile are both a single ray. */
#ifndef TRC_SHEARWARP_COMPOSITE_TILE_H
#define TRC_SHEARWARP_COMPOSITE_TILE_H

#include "base/simd/functions.h"
#include "shearwarp/frame.h"

#if TRC_LANES > 1
#include "shearwarp/composite/packet_wide.h"
#else
#include "shearwarp/composite/packet_single.h"
#endif

/* A set of a tile's packets, with a bit for each, row by row. */
typedef uint64_t packet_set;

typedef struct packet {
    /* The range of t that each ray covers. `exit` becomes minus infinity once the ray is opaque. */
    trc_floats enter, exit;
    /* The values at the ends of the steps through the current slab, in bins. */
    trc_floats values[TRC_MAX_SLAB_STEPS + 1];
    trc_floats slab_weight; /* turns a mean weight from the table into a slab's optical depth */
    trc_floats transmittance;
    trc_vectors color; /* a projection keeps its value in x, and the length covered in y */
    trc_vectors to_eye;
    trc_vectors gradients[2];         /* the last two that were sampled, the older first */
    trc_floats first_seen, last_seen; /* the range of t in which the ray gained opacity */
} packet;

/* An interpolated trc_light_cell. Each word has two of its bytes, widened to 16 bits: bytes 0 and
 * 2, then 1 and 3, 4 and 6, and 5 and 7. */
typedef struct mixed_cell {
    trc_uints words[4];
} mixed_cell;

/* The light that reaches a packet's samples. It is looked up once for each slab, since a cell of
 * the light volume is thicker than that. */
typedef struct visibility {
    trc_floats key, openness; /* the key light's share, and the factor for ambient occlusion */
    mixed_cell others;
} visibility;

/* What the labels make of a sample, in one slab. Its colour is `color` plus `rest` times its own.
 */
typedef struct tint {
    trc_vectors color;
    trc_floats rest, density;
} tint;

/* A list of packets, by index. Each pass runs over a whole list, so that the CPU overlaps the
 * packets' work and meets no branch that depends on the data. */
typedef struct packet_list {
    int count;
    uint8_t items[PACKETS + 1];
} packet_list;

/* Appends `item` if it is `wanted`, without a branch. The list has a spare slot for that. */
TRC_INLINE void append_if(packet_list *list, int *count, unsigned item, bool wanted)
{
    list->items[*count] = (uint8_t)item;
    *count += wanted;
}

TRC_INLINE void list_packets(packet_set set, packet_list *list)
{
    int count = 0;
    for (; set; set &= set - 1)
        list->items[count++] = (uint8_t)__builtin_ctzll(set);
    list->count = count;
}

typedef struct tile {
    packet packets[PACKETS];
    visibility seen[PACKETS];
    tint tints[PACKETS], overlay_tints[PACKETS];
    /* The overlay's level where each packet last sampled it, and the slice that this was on. */
    trc_floats overlay_levels[PACKETS];
    int overlay_slices[PACKETS];
    int first_ray[2];    /* the tile's corner in the intermediate image */
    packet_set alive;    /* the packets that are needed and have not finished */
    packet_set started;  /* those that start_packet() has set up */
    packet_set sampled;  /* those that have a value at the start of the current slab */
    packet_set overlaid; /* those that have a tint from the overlay in the current slab */
    /* Where each packet's latest gradient was sampled, as t times the steps in a slab. */
    int gradient_step[PACKETS];
} tile;

/* Returns the grid coordinate at which the rays with the given `numbers` cross slice `t`, along the
 * axis of `shear`. */
TRC_INLINE trc_floats cross_slice(const trc_shear *shear, trc_floats numbers, float t)
{
    return (shear->start + t * shear->slope) + numbers * (shear->spacing + t * shear->divergence);
}

/* Converts a grid coordinate of the whole volume to one of this rank's copy, clamped to its `size`
 * voxels. */
TRC_INLINE trc_floats clamp_to_voxels(const trc_shear *shear, trc_floats position, int size)
{
    return trc_clamp(position - shear->first_voxel, 1, (float)size);
}

/* The rays of a packet, in face coordinates. */
typedef struct ray_bundle {
    trc_floats numbers[2];         /* each ray's column and row in the intermediate image */
    trc_vectors origin, direction; /* the point at t = 0, and the change across one slab */
} ray_bundle;

TRC_INLINE ray_bundle packet_rays(const trc_cubemap_face *face, const tile *tile, unsigned index)
{
    trc_floats i = trc_to_floats(tile->first_ray[0] + ray_columns(index));
    trc_floats j = trc_to_floats(tile->first_ray[1] + ray_rows(index));
    const trc_shear *u = &face->shear[0], *v = &face->shear[1];
    return (ray_bundle){
        {i, j},
        {cross_slice(u, i, 0), cross_slice(v, j, 0), trc_broadcast(0)},
        {u->slope + i * u->divergence, v->slope + j * v->divergence, trc_broadcast(1)}};
}

/* A linear function of t along each ray: at_zero + rate * t. */
typedef struct ray_function {
    trc_floats at_zero, rate;
} ray_function;

TRC_INLINE ray_function along_rays(trc_linear_form f, const ray_bundle *rays)
{
    return (ray_function){f.u * rays->origin.x + (f.v * rays->origin.y + f.constant),
                          f.u * rays->direction.x + (f.v * rays->direction.y + f.t)};
}

#endif
