/* The state of one tile of the intermediate image while slices are composited into it.
 *
 * A *packet* is the rays in one vector: four along a row, and a row for each quad. On a GPU it
 * is one ray, and so is the tile. */
#ifndef TRC_SHEARWARP_COMPOSITE_TILE_H
#define TRC_SHEARWARP_COMPOSITE_TILE_H

#include "base/simd/functions.h"
#include "shearwarp/frame.h"

#if TRC_LANES > 1
#include "shearwarp/composite/packet_wide.h"
#else
#include "shearwarp/composite/packet_single.h"
#endif

/* A bit for each packet, row by row. */
typedef uint64_t packet_set;

typedef struct packet {
    trc_floats enter, exit; /* the t between which the ray counts; `exit` drops once it is opaque */
    trc_floats values[TRC_MOST_STEPS + 1]; /* in bins, at the ends of the steps through a slab */
    trc_floats slab_weight; /* turns a mean of the transfer sums into a slab's optical depth */
    trc_floats transparency;
    trc_vectors color; /* a projection keeps its value in x, and the length covered in y */
    trc_vectors to_eye;
    trc_vectors gradients[2];         /* the last two taken, in order */
    trc_floats first_seen, last_seen; /* the t between which it gained opacity */
} packet;

/* Indices of packets. Each stage runs over a whole list, so that the CPU overlaps their work and
 * meets no branch that depends on the data. */
typedef struct packet_list {
    int count;
    uint8_t items[PACKETS + 1];
} packet_list;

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
    int first_ray[2];
    packet_set alive, started;
    packet_set sampled;         /* up to the slab in hand */
    int gradient_step[PACKETS]; /* where each packet last took one: t times the steps to a slab */
} tile;

/* Where the rays `numbers` along one axis cross slice `t`. */
TRC_INLINE trc_floats cross_slice(const trc_shear *shear, trc_floats numbers, float t)
{
    return (shear->start + t * shear->slope) + numbers * (shear->spacing + t * shear->fanning);
}

/* A place along that axis, as the nearest one in this rank's `size` voxels. */
TRC_INLINE trc_floats among_voxels(const trc_shear *shear, trc_floats place, int size)
{
    return trc_clamp(place - shear->first_voxel, 1, (float)size);
}

/* The rays of a packet, in face coordinates. */
typedef struct ray_bundle {
    trc_floats numbers[2];
    trc_vectors origin, direction; /* at t = 0, and for each slab */
} ray_bundle;

TRC_INLINE ray_bundle packet_rays(const trc_face *face, const tile *tile, unsigned index)
{
    trc_floats i = trc_to_floats(tile->first_ray[0] + ray_columns(index));
    trc_floats j = trc_to_floats(tile->first_ray[1] + ray_rows(index));
    const trc_shear *u = &face->shear[0], *v = &face->shear[1];
    return (ray_bundle){{i, j},
                        {cross_slice(u, i, 0), cross_slice(v, j, 0), trc_splat(0)},
                        {u->slope + i * u->fanning, v->slope + j * v->fanning, trc_splat(1)}};
}

/* A linear function along each ray. */
typedef struct ray_function {
    trc_floats at_zero, rate;
} ray_function;

TRC_INLINE ray_function along_rays(trc_linear f, const ray_bundle *rays)
{
    return (ray_function){f.u * rays->origin.x + (f.v * rays->origin.y + f.constant),
                          f.u * rays->direction.x + (f.v * rays->direction.y + f.t)};
}

#endif
