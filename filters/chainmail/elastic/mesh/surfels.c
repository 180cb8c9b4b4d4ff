/* Samples the surfaces of the tissue. A node's box has an open face wherever it has no link. Those
 * faces make a staircase, on which nothing could slide. So they are gathered into surfels, a few
 * nodes wide, and each surfel is then flattened onto the mean plane of its neighbours. */
#include "chainmail/elastic/mesh/mesh.h"

enum { PATCH = 2, MOST_IN_PATCH = PATCH * PATCH * PATCH * TRC_DIRECTIONS };

/* What lies beyond a face. Faces with different kinds are never mixed, so that the rim of a cut
 * stays sharp. */
typedef enum face_kind { TO_AIR, TO_SOFT_TISSUE, TO_BONE } face_kind;

/* The sums over one surfel's faces. */
typedef struct face_sums {
    trc_float4 moment, vector_area; /* of area times position, and of area times normal */
    float area;
    int32_t node, owner;
    uint8_t role, kind, directions;
} face_sums;

/* The surfels of patch p are those from `starts[p]` up to `starts[p + 1]`. */
typedef struct patch_grid {
    trc_mesh *mesh;
    trc_box patches;
    int32_t *starts;
    trc_list sums;
} patch_grid;

/* Adds an open face to the first of the patch's sums that it fits. Opposite faces never fit. */
static void add_face(const trc_mesh *mesh, const int index[3], int direction, face_sums *patch,
                     int *count)
{
    const trc_lattice *lattice = mesh->lattice;
    ptrdiff_t node = trc_node_at(lattice, index);
    int beyond = lattice->links[node + trc_neighbour_step(lattice, direction)], i = 0;
    face_kind kind = beyond & TRC_IS_RIGID ? TO_BONE : beyond ? TO_SOFT_TISSUE : TO_AIR;
    int32_t owner = trc_owner_of(mesh, node);
    while (i < *count && (patch[i].owner != owner || patch[i].kind != kind ||
                          patch[i].directions >> (direction ^ 1) & 1))
        i++;
    if (i == *count)
        patch[(*count)++] = (face_sums){
            .node = (int32_t)node, .owner = owner, .role = mesh->roles[node], .kind = kind};
    trc_float4 normal = trc_unit4(direction / 2) * (direction % 2 ? 1.0F : -1.0F);
    float area = 1 / mesh->link[direction / 2];
    patch[i].moment += area * (trc_node_position(mesh, index) + normal * mesh->link / 2);
    patch[i].vector_area += area * normal;
    patch[i].area += area;
    patch[i].directions |= 1 << direction;
}

static bool gather_patch(patch_grid *grid, const int at[3])
{
    const trc_mesh *mesh = grid->mesh;
    const trc_lattice *lattice = mesh->lattice;
    trc_block block = {{PATCH * at[0] + 1, PATCH * at[1] + 1, PATCH * at[2] + 1}, PATCH};
    int any = 0, all = TRC_ALL_LINKS, count = 0;
    for (int corner = 0; corner < 8; corner++) {
        int links =
            lattice->links[trc_node_at(lattice, block.low) + trc_corner_step(lattice, corner)];
        any |= links, all &= links;
    }
    if (!any || all == TRC_ALL_LINKS)
        return true;
    face_sums patch[MOST_IN_PATCH];
    trc_box indices = trc_block_indices(mesh, &block);
    TRC_FOR_BOX (index, indices) {
        int links = lattice->links[trc_node_at(lattice, index)];
        for (int open = links ? ~links & TRC_ALL_LINKS : 0; open; open &= open - 1)
            add_face(mesh, index, __builtin_ctz(open), patch, &count);
    }
    bool has_memory = true;
    for (int i = 0; i < count; i++)
        has_memory &= trc_list_append(&grid->sums, &patch[i], sizeof *patch);
    return has_memory;
}

/* Returns how far the tissue's true surface lies inside its faces. Nodes reach out into the air by
 * up to a stride, and two cut faces of bone keep a gap so that they do not jam. */
static float find_inset(const trc_mesh *mesh, const face_sums *own, trc_float4 normal)
{
    const trc_lattice *lattice = mesh->lattice;
    float inset = 0;
    for (int axis = 0; own->kind == TO_AIR && axis < 3; axis++)
        inset +=
            normal[axis] * normal[axis] * mesh->link[axis] * (1 - 1 / (float)lattice->stride[axis]);
    bool is_sawn = own->kind == TO_BONE && lattice->links[own->node] & TRC_IS_RIGID;
    return is_sawn ? TRC_HALF_KERF * mesh->voxel : inset;
}

static trc_surfel flatten(const patch_grid *grid, const int at[3], const face_sums *own)
{
    const trc_mesh *mesh = grid->mesh;
    const face_sums *all = grid->sums.items;
    trc_float4 position = own->moment / own->area, facing = trc_normalize4(own->vector_area);
    trc_float4 moment = {0}, vector_area = {0};
    float area = 0;
    trc_box rows =
        trc_box_intersect(trc_box_shift((trc_box){{-1, -1, -1}, {2, 2, 2}}, at, 1), grid->patches);
    int width = rows.high[0] - rows.low[0];
    rows.high[0] = rows.low[0] + 1;
    TRC_FOR_BOX (row, rows) {
        const int32_t *starts = grid->starts + trc_box_index(grid->patches, row);
        for (const face_sums *other = all + starts[0]; other < all + starts[width]; other++) {
            trc_float4 offset = other->moment / other->area - position;
            if (other->role != own->role || other->kind != own->kind ||
                trc_dot4(other->vector_area, facing) < 0.3F * trc_length4(other->vector_area) ||
                fabsf(trc_dot4(offset, facing)) > 0.7F * PATCH)
                continue;
            float weight = 1 / (1 + trc_dot4(offset, offset) / (PATCH * PATCH));
            moment += weight * other->area * offset;
            vector_area += weight * other->vector_area;
            area += weight * other->area;
        }
    }
    trc_float4 normal = trc_normalize4(vector_area);
    position += normal * (trc_dot4(moment, normal) / area - find_inset(mesh, own, normal));
    return (trc_surfel){position, normal, own->owner, trc_length4(own->vector_area),
                        trc_node_moduli(mesh, own->node).mu};
}

static void flatten_layer(const void *job, int layer)
{
    const patch_grid *grid = job;
    trc_box patches = grid->patches;
    patches.low[2] = layer, patches.high[2] = layer + 1;
    const int32_t *start = grid->starts + trc_box_index(grid->patches, patches.low);
    TRC_FOR_BOX (at, patches) {
        for (int32_t i = start[0]; i < start[1]; i++)
            ((trc_surfel *)grid->mesh->surfels.items)[i] =
                flatten(grid, at, (const face_sums *)grid->sums.items + i);
        start++;
    }
}

bool trc_sample_surfaces(trc_mesh *mesh)
{
    patch_grid grid = {.mesh = mesh};
    trc_arena scratch = {0};
    for (int axis = 0; axis < 3; axis++)
        grid.patches.high[axis] = (mesh->lattice->nodes[axis] + PATCH - 1) / PATCH;
    int32_t *start = grid.starts =
        trc_arena_take(&scratch, trc_box_count(grid.patches) + 1, sizeof *start);
    bool has_memory = start;
    TRC_FOR_BOX (at, grid.patches)
        if (has_memory) {
            has_memory = gather_patch(&grid, at);
            *++start = (int32_t)grid.sums.count;
        }
    has_memory =
        has_memory && trc_list_reserve(&mesh->surfels, grid.sums.count, sizeof(trc_surfel));
    if (has_memory) {
        mesh->surfels.count = grid.sums.count;
        trc_for_each(grid.patches.high[2], flatten_layer, &grid, (trc_progress){0}, NULL);
    }
    trc_list_free(&grid.sums);
    trc_arena_free(&scratch);
    return has_memory;
}
