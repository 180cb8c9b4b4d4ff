/* The elastic solver takes a lattice with its constraints, and gives a displacement field. It finds
 * the static equilibrium of nearly incompressible tissue, with rigid bone and contact. Its steps
 * are:
 *
 *   mesh/          makes rigid bodies and finite elements from the lattice
 *   cholesky/      factorises a Laplacian on that mesh, once
 *   solve/         moves the handles (loading.c), finds the contacts (contact.c), and lowers the
 *                  energy (minimize.c)
 *   write_field.c  interpolates the result at the nodes */
#ifndef TRC_CHAINMAIL_ELASTIC_ELASTIC_H
#define TRC_CHAINMAIL_ELASTIC_ELASTIC_H

#include "chainmail/displacement/field.h"

/* What the solver keeps between calls. Zero it before its first use. */
typedef struct trc_elastic_solver {
    struct trc_elastic_system *system;
    bool is_stale; /* set this when the links or the pins change */
} trc_elastic_solver;

/* Solves `setup` into `field`, which must be cleared. `setup` has every handle among its pulls, and
 * `materials` has a row for each tissue of the lattice. It fills in `solution`, and may widen its
 * padding. */
trc_status trc_solve_elastic(trc_elastic_solver *solver, const trc_constraints *constraints,
                             const trc_chainmail_setup *setup,
                             const trc_elastic_material *materials, trc_simd simd,
                             trc_displacement_field *field, trc_chainmail_solution *solution,
                             trc_error *error);

/* Drops all that the solver has kept. Call it before the lattice is rebuilt, too. */
void trc_elastic_solver_free(trc_elastic_solver *solver);

#endif
