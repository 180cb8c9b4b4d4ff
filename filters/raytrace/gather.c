#include "raytrace/gather.h"

#include <stdlib.h>
#include <string.h>

/* The broadcast of one rank's items. That rank is `root`, and `sends` is true only there. */
typedef struct transfer {
    trc_ranks *ranks;
    int root;
    bool sends, of_materials;
    trc_gathered *all;
    trc_error *error;
} transfer;

static trc_status fail_for_memory(trc_error *error)
{
    return trc_fail(error, TRC_NO_MEMORY,
                    "Not enough memory for the surfaces of all ranks. Decimate them.");
}

static trc_status send_bytes(const transfer *t, void *bytes, size_t size)
{
    return trc_ranks_broadcast(t->ranks, t->root, bytes, size, t->error);
}

/* Broadcasts an array. `pointer` is the address of a pointer field that has just been copied from
 * the root; on the other ranks it is redirected to their new copy. NULL stays NULL. */
static trc_status send_array(const transfer *t, void *pointer, size_t size)
{
    void *array = NULL;
    memcpy(&array, pointer, sizeof array);
    if (!array)
        return TRC_OK;
    if (!t->sends) {
        array = malloc(size + 1);
        if (!array || !trc_list_append(&t->all->blocks, &array, sizeof array)) {
            free(array);
            return fail_for_memory(t->error);
        }
        memcpy(pointer, &array, sizeof array);
    }
    return send_bytes(t, array, size);
}

static trc_status send_tuples(const transfer *t, trc_tuples *tuples, size_t count)
{
    return send_array(t, &tuples->values,
                      count * tuples->components * trc_scalar_size(tuples->type));
}

static size_t index_size(trc_indices indices)
{
    return indices.wide ? sizeof(int64_t) : sizeof(int32_t);
}

static trc_status send_part(const transfer *t, trc_part *part)
{
    TRC_TRY(send_bytes(t, part, sizeof *part));
    trc_polygons *polygons = &part->polygons;
    size_t faces = polygons->face_count;
    TRC_TRY(send_tuples(t, &polygons->positions, polygons->point_count));
    size_t offsets = faces ? faces + 1 : 0;
    TRC_TRY(send_array(t, &polygons->offsets.values, offsets * index_size(polygons->offsets)));
    size_t corners = faces && polygons->offsets.values ? trc_index_at(polygons->offsets, faces) : 0;
    TRC_TRY(send_array(t, &polygons->corners.values, corners * index_size(polygons->corners)));
    trc_shapes *shapes = &part->shapes;
    TRC_TRY(send_array(t, &shapes->spheres, shapes->sphere_count * sizeof(trc_sphere)));
    TRC_TRY(send_array(t, &shapes->cones, shapes->cone_count * sizeof(trc_cone)));
    return send_array(t, &shapes->planes, shapes->plane_count * sizeof(trc_plane));
}

static trc_status send_material(const transfer *t, trc_coat *material, trc_polygons polygons)
{
    TRC_TRY(send_bytes(t, material, sizeof *material));
    TRC_TRY(send_bytes(t, &polygons, sizeof polygons));
    size_t points = polygons.point_count, faces = polygons.face_count;
    TRC_TRY(send_tuples(t, &material->normals, points));
    TRC_TRY(send_array(t, &material->face_colors.bytes, faces * material->face_colors.components));
    TRC_TRY(
        send_array(t, &material->point_colors.bytes, points * material->point_colors.components));
    TRC_TRY(send_array(t, &material->ramp.coordinates, points * sizeof(float[2])));
    TRC_TRY(send_array(t, &material->ramp.colors, (material->ramp.size + 1) * sizeof(uint8_t[4])));
    return send_array(t, &material->materials, faces * sizeof(trc_face_material));
}

static trc_status gather(transfer t, const void *items, const trc_polygons *polygons, int own_count)
{
    trc_list *all = &t.all->items;
    size_t size = t.of_materials ? sizeof(trc_coat) : sizeof(trc_part);
    for (t.root = 0; t.root < (t.ranks ? t.ranks->count : 1); t.root++) {
        t.sends = !t.ranks || t.root == t.ranks->rank;
        int count = own_count;
        TRC_TRY(send_bytes(&t, &count, sizeof count));
        if (!trc_list_reserve(all, all->count + count, size))
            return fail_for_memory(t.error);
        if (t.sends)
            t.all->first_own = (int)all->count;
        for (int i = 0; i < count; i++) {
            void *item = (char *)all->items + size * all->count++;
            if (t.sends)
                memcpy(item, (const char *)items + size * i, size);
            TRC_TRY(t.of_materials
                        ? send_material(&t, item, t.sends ? polygons[i] : (trc_polygons){0})
                        : send_part(&t, item));
        }
    }
    return TRC_OK;
}

trc_status trc_gather_parts(trc_ranks *ranks, const trc_part *parts, int count, trc_gathered *all,
                            trc_error *error)
{
    return gather((transfer){.ranks = ranks, .all = all, .error = error}, parts, NULL, count);
}

trc_status trc_gather_materials(trc_ranks *ranks, const trc_coat *materials,
                                const trc_polygons *polygons, int count, trc_gathered *all,
                                trc_error *error)
{
    return gather((transfer){.ranks = ranks, .all = all, .error = error, .of_materials = true},
                  materials, polygons, count);
}

void trc_gathered_free(trc_gathered *all)
{
    for (size_t i = 0; i < all->blocks.count; i++)
        free(((void **)all->blocks.items)[i]);
    trc_list_free(&all->blocks);
    trc_list_free(&all->items);
}
