#include "chainmail/elastic/solve/contact.h"

#include "chainmail/elastic/solve/pairing.h"

/* A contact is kept until its surfels have slid this far apart, in the mesh's units. */
static const float SLIP = 2.7F;
/* The pressure at a depth of one voxel, over the shear modulus. */
static const float PRESSURE = 8;

enum { MOST_CELLS = 1 << 18, MOST_LANES = 16 };

void trc_contact_finder_make(trc_contact_finder *finder, const trc_mesh *mesh, trc_simd simd,
                             trc_arena *arena)
{
    finder->simd = simd;
    finder->mesh = mesh;
    finder->moves = trc_arena_take(arena, mesh->body_count + mesh->elements.count, sizeof(float));
    finder->placed = trc_arena_take(arena, mesh->surfels.count, sizeof *finder->placed);
    finder->cells = trc_arena_take(arena, mesh->surfels.count, sizeof *finder->cells);
    finder->partners = trc_arena_take(arena, mesh->surfels.count, sizeof *finder->partners);
    finder->was_touching = trc_arena_take(arena, mesh->surfels.count, sizeof(bool));
    finder->starts = trc_arena_take(arena, MOST_CELLS + 2, sizeof *finder->starts);
    size_t slots = mesh->surfels.count + MOST_LANES; /* the kernel loads whole vectors */
    for (int axis = 0; axis < 3; axis++) {
        finder->sorted.positions[axis] = trc_arena_take(arena, slots, sizeof(float));
        finder->sorted.normals[axis] = trc_arena_take(arena, slots, sizeof(float));
    }
    finder->sorted.areas = trc_arena_take(arena, slots, sizeof(float));
    finder->sorted.owners = trc_arena_take(arena, slots, sizeof(int32_t));
    finder->sorted.numbers = trc_arena_take(arena, slots, sizeof(int32_t));
}

static void place_batch(const void *job, int batch)
{
    const trc_contact_search *search = job;
    const trc_contact_finder *finder = search->finder;
    for (int i = batch * TRC_SURFEL_BATCH, end = trc_batch_end(finder, batch); i < end; i++) {
        const trc_surfel *surfel = trc_surfel_at(finder, i);
        finder->placed[i] =
            trc_surfel_moves(finder, i)
                ? trc_place_surfel(finder->mesh, search->state, surfel)
                : (trc_placed_surfel){surfel->position, surfel->normal, surfel->area};
    }
}

/* Sizes the grid so that it has a cell to spare around the surfels that move. Returns false if none
 * moves. */
static bool size_grid(trc_contact_search *search)
{
    const trc_contact_finder *finder = search->finder;
    float low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (int i = 0; i < (int)finder->mesh->surfels.count; i++)
        for (int axis = 0; trc_surfel_moves(finder, i) && axis < 3; axis++) {
            float at = finder->placed[i].position[axis];
            low[axis] = at < low[axis] ? at : low[axis];
            high[axis] = at > high[axis] ? at : high[axis];
        }
    if (!(fabsf(high[0] - low[0]) + fabsf(high[1] - low[1]) + fabsf(high[2] - low[2]) < 1e8F))
        return false;
    search->inverse_cell_size = 1.2F / TRC_CONTACT_REACH;
    for (double cells = INFINITY; cells > MOST_CELLS;) {
        search->inverse_cell_size /= 1.2F;
        cells = 1;
        for (int axis = 0; axis < 3; axis++) {
            search->origin[axis] = low[axis] - 1.5F / search->inverse_cell_size;
            cells *= search->grid.high[axis] =
                (int)((high[axis] - low[axis]) * search->inverse_cell_size) + 4;
        }
    }
    return true;
}

/* Sorts the surfels within the grid by their cells, with a counting sort. */
static void sort_surfels(const trc_contact_search *search)
{
    const trc_contact_finder *finder = search->finder;
    const int *size = search->grid.high, count = (int)finder->mesh->surfels.count;
    size_t cell_count = trc_box_count(search->grid);
    int32_t *starts = memset(finder->starts, 0, (cell_count + 2) * sizeof *starts);
    for (int i = 0; i < count; i++) {
        trc_float4 at = (finder->placed[i].position - search->origin) * search->inverse_cell_size;
        bool inside = at[0] >= 0 && at[1] >= 0 && at[2] >= 0 && at[0] < (float)size[0] &&
                      at[1] < (float)size[1] && at[2] < (float)size[2];
        finder->cells[i] =
            inside ? ((int)at[2] * size[1] + (int)at[1]) * size[0] + (int)at[0] : TRC_NO_SURFEL;
        starts[finder->cells[i] + 2] += inside;
    }
    for (size_t cell = 2; cell < cell_count + 2; cell++)
        starts[cell] += starts[cell - 1];
    for (int i = 0; i < count; i++)
        if (finder->cells[i] != TRC_NO_SURFEL) {
            int32_t slot = starts[finder->cells[i] + 1]++;
            for (int axis = 0; axis < 3; axis++) {
                finder->sorted.positions[axis][slot] = finder->placed[i].position[axis];
                finder->sorted.normals[axis][slot] = finder->placed[i].normal[axis];
            }
            finder->sorted.areas[slot] = finder->placed[i].area;
            finder->sorted.numbers[slot] = i;
            finder->sorted.owners[slot] = trc_surfel_at(finder, i)->owner;
        }
}

static trc_contact make_contact(const trc_contact_finder *finder, int number, int partner)
{
    const trc_mesh *mesh = finder->mesh;
    const trc_surfel *own = trc_surfel_at(finder, number), *other = trc_surfel_at(finder, partner);
    trc_float4 normal = finder->placed[partner].normal;
    float modulus = fminf(own->modulus, other->modulus), area = own->area;
    /* If both surfels move, each has a contact with the other. */
    area /= trc_surfel_moves(finder, partner) ? 2 : 1;
    return (trc_contact){{trc_embed_point(mesh, own->owner, own->position),
                          trc_embed_point(mesh, other->owner, other->position)},
                         normal,
                         trc_dot4(normal, own->position - other->position) +
                             trc_allowed_depth(own, other),
                         PRESSURE * modulus * area / (mesh->voxel * mesh->voxel),
                         {number, partner}};
}

/* Drops the contacts whose surfels have slid apart, and marks the surfels of the others. */
static void keep_contacts(trc_contact_finder *finder)
{
    trc_contact *contacts = finder->contacts.items;
    size_t kept = 0;
    memset(finder->partners, 0, finder->mesh->surfels.count * sizeof *finder->partners);
    for (size_t i = 0; i < finder->contacts.count; i++) {
        const int32_t *pair = contacts[i].surfels;
        trc_float4 offset = finder->placed[pair[0]].position - finder->placed[pair[1]].position;
        if (trc_length4(trc_cross4(offset, contacts[i].normal)) < SLIP) {
            finder->partners[pair[0]] = TRC_KEPT_SURFEL;
            contacts[kept++] = contacts[i];
        }
    }
    finder->contacts.count = kept;
}

void trc_note_touching(const trc_contact_finder *finder, const trc_float4 *state)
{
    memset(finder->was_touching, 0, finder->mesh->surfels.count * sizeof(bool));
    for (size_t i = 0; i < finder->contacts.count; i++) {
        const trc_contact *contact = (const trc_contact *)finder->contacts.items + i;
        finder->was_touching[contact->surfels[0]] =
            trc_contact_depth(contact, state) > -TRC_ROUGHNESS;
    }
}

bool trc_find_contacts(trc_contact_finder *finder, const trc_float4 *state,
                       const trc_float4 *before, bool afresh)
{
    int count = (int)finder->mesh->surfels.count,
        batches = (count + TRC_SURFEL_BATCH - 1) / TRC_SURFEL_BATCH;
    trc_contact_search search = {.finder = finder, .state = state, .before = before};
    finder->contacts.count = afresh ? 0 : finder->contacts.count;
    trc_bound_moves(finder->mesh, state, finder->moves);
    trc_for_each(batches, place_batch, &search, (trc_progress){0}, NULL);
    keep_contacts(finder);
    if (!size_grid(&search))
        return true;
    sort_surfels(&search);
    trc_for_each(batches, TRC_DISPATCH(trc_pair_surfels, finder->simd), &search, (trc_progress){0},
                 NULL);
    for (int i = 0; i < count; i++) {
        if (finder->partners[i] == TRC_NO_SURFEL)
            continue;
        trc_contact contact = make_contact(finder, i, finder->partners[i]);
        if (!trc_list_append(&finder->contacts, &contact, sizeof contact))
            return false;
    }
    return true;
}

float trc_deepest_contact(const trc_contact_finder *finder, const trc_float4 *state)
{
    static const float shares[3] = {0, 0.72F, 1};
    float deepest = 0;
    for (size_t i = 0; i < finder->contacts.count; i++) {
        const trc_contact *contact = (const trc_contact *)finder->contacts.items + i;
        int bodies =
            (trc_surfel_at(finder, contact->surfels[0])->owner < finder->mesh->body_count) +
            (trc_surfel_at(finder, contact->surfels[1])->owner < finder->mesh->body_count);
        deepest = fmaxf(deepest, shares[bodies] * trc_contact_depth(contact, state));
    }
    return deepest;
}
