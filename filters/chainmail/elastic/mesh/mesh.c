#include "chainmail/elastic/mesh/narrows.h"

/* A piece of bone that is too small to be a body is this many times as stiff as any soft tissue. */
static const double CHIP_STIFFNESS = 3;
/* Softer tissue than this fraction of the stiffest would vanish in single precision. */
static const double LEAST_STIFFNESS = 1e-5;
/* A greater Poisson's ratio changes a volume by under 1% less, and slows the solver greatly. */
static const double HIGHEST_POISSON = 0.495;

static trc_moduli find_moduli(const trc_mesh *mesh, const trc_elastic_material *material)
{
    bool is_bone = material->young == 0;
    double poisson = is_bone ? 0.3 : fmin(material->poisson, HIGHEST_POISSON);
    double mu = is_bone
                    ? CHIP_STIFFNESS
                    : fmax(material->young / (2 + 2 * poisson) / mesh->modulus, LEAST_STIFFNESS);
    return (trc_moduli){(float)mu, (float)(mu * (2 + 2 * poisson) / (3 - 6 * poisson))};
}

static void choose_units(trc_mesh *mesh, const trc_elastic_material *materials)
{
    const trc_lattice *lattice = mesh->lattice;
    mesh->unit = cbrt((double)trc_link_length(lattice, 0) * trc_link_length(lattice, 1) *
                      trc_link_length(lattice, 2));
    for (int axis = 0; axis < 3; axis++) {
        mesh->link[axis] = (float)(trc_link_length(lattice, axis) / mesh->unit);
        mesh->voxel += (float)(lattice->spacing[axis] / mesh->unit / 3);
    }
    for (int row = 0; row < lattice->table.count; row++)
        mesh->modulus = fmax(mesh->modulus, materials[row].young / 3);
    for (int row = 0; row < mesh->setup->label_material_count; row++)
        mesh->modulus = fmax(mesh->modulus, mesh->setup->label_materials[row].young / 3);
    mesh->modulus = mesh->modulus > 0 ? mesh->modulus : 1;
    for (int row = 0; row < lattice->table.count; row++)
        mesh->moduli[row + 1] = find_moduli(mesh, &materials[row]);
}

trc_moduli trc_node_moduli(const trc_mesh *mesh, ptrdiff_t node)
{
    const trc_chainmail_setup *setup = mesh->setup;
    if (setup->label_material_count > 0) {
        int index[3];
        trc_node_index_of(mesh->lattice, node, index);
        const double label = trc_node_label(mesh->lattice, setup->labels, index);
        for (int row = 0; row < setup->label_material_count; row++)
            if (setup->label_materials[row].lowest == label)
                return find_moduli(mesh, &setup->label_materials[row]);
    }
    return mesh->moduli[mesh->lattice->materials[node]];
}

bool trc_mesh_build(trc_mesh *mesh, const trc_constraints *constraints,
                    const trc_chainmail_setup *setup, const trc_elastic_material *materials)
{
    mesh->lattice = constraints->lattice;
    mesh->setup = setup;
    choose_units(mesh, materials);
    trc_arena scratch = {0};
    trc_list blocks = {0}, joins = {0};
    bool has_memory = trc_find_bodies(mesh, constraints, setup, &scratch) &&
                      trc_choose_blocks(mesh, &blocks, &scratch) &&
                      trc_make_elements(mesh, &blocks, &joins, &scratch) &&
                      trc_share_vertices(mesh, &joins, &scratch) &&
                      trc_find_narrows(mesh, &scratch) && trc_sample_surfaces(mesh);
    mesh->setup = NULL;
    trc_list_free(&blocks);
    trc_list_free(&joins);
    trc_arena_free(&scratch);
    return has_memory;
}

void trc_mesh_free(trc_mesh *mesh)
{
    trc_list_free(&mesh->elements);
    trc_list_free(&mesh->attachments);
    trc_list_free(&mesh->surfels);
    trc_list_free(&mesh->narrows);
    trc_arena_free(&mesh->arena);
}

trc_float4 trc_vector_from_world(const trc_mesh *mesh, const double vector[3])
{
    const trc_lattice *lattice = mesh->lattice;
    trc_float4 result = {0};
    for (int axis = 0; axis < 3; axis++)
        result[axis] = (float)(trc_dot(lattice->world_to_index.m[axis], vector) *
                               lattice->spacing[axis] / mesh->unit);
    return result;
}

void trc_vector_to_world(const trc_mesh *mesh, trc_float4 vector, double scale, double world[3])
{
    double voxels[3];
    for (int axis = 0; axis < 3; axis++)
        voxels[axis] = vector[axis] * scale / mesh->lattice->spacing[axis];
    for (int row = 0; row < 3; row++)
        world[row] = trc_dot(mesh->lattice->scan.index_to_world.m[row], voxels);
}
