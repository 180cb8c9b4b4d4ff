/* A sparse LDL^T factorisation in single precision, for three right-hand sides at once. It is
 * multifrontal (Duff and Reid, 1983), and ordered by geometric nested dissection (George, 1973).
 *
 * The last variables of the matrix are *kept*: they are not eliminated, and the factor gives their
 * Schur complement. The caller solves for them between the two substitutions. The steps are:
 *
 *   dissection.c  orders the variables, and finds the rows of each front
 *   fronts.c      factorises the fronts, and substitutes through them
 *
 * CHOLMOD's supernodal code is under the GPL, and neither it nor the simplicial code gives a Schur
 * complement. */
#ifndef TRC_CHAINMAIL_ELASTIC_CHOLESKY_CHOLESKY_H
#define TRC_CHAINMAIL_ELASTIC_CHOLESKY_CHOLESKY_H

#include "base/simd/dispatch.h"
#include "chainmail/elastic/arena.h"
#include "chainmail/elastic/float4.h"

#include <stdint.h>

/* The matrix is a sum of cliques. Each is a dense symmetric matrix among a few variables. */
typedef struct trc_clique {
    int count;
    const int32_t *variables;
    const float *matrix;
    struct trc_clique *next; /* in the front that assembles it */
} trc_clique;

/* Columns of a front are padded to a multiple of this many rows, which suits every SIMD width. */
enum { TRC_FRONT_PADDING = 16 };

/* A dense part of the factor. It eliminates its first `pivots` rows. */
typedef struct trc_front {
    int pivots, rows, stride; /* `stride` is `rows` with its padding */
    int children[2];          /* or -1 */
    int32_t *variables;       /* of each row, in the order of elimination */
    trc_clique *cliques;
    float *columns;        /* L, with zeros on and above its diagonal */
    float *inverse_pivots; /* one over D */
    float *work;           /* the whole front, until its parent has assembled it */
} trc_front;

typedef struct trc_cholesky {
    int count, kept;   /* the numbers of eliminated variables, and of kept ones */
    trc_front *fronts; /* each after its children */
    int front_count;
    float *schur;              /* `kept` x `kept` */
    float *scratch[2];         /* for each half of the tree */
    trc_float4 *second_values; /* scratch memory for each variable */
    trc_simd simd;
} trc_cholesky;

/* Factorises the sum of `cliques`. `factor` must have its `count`, `kept` and `simd`, and takes its
 * memory from `arena`. `points` has grid coordinates, from 0 to TRC_MOST_COORDINATE, for each
 * eliminated variable. The matrix may be singular. Returns false if memory runs out. */
bool trc_cholesky_factorize(trc_cholesky *factor, trc_clique *cliques, int clique_count,
                            const int (*points)[3], trc_arena *arena);
enum { TRC_MOST_COORDINATE = 1 << 16 };

/* Substitutes forwards in place. The kept variables are left with their condensed right-hand side.
 */
void trc_cholesky_forward(const trc_cholesky *factor, trc_float4 *values);

/* Substitutes backwards in place, once the kept variables hold their solution. */
void trc_cholesky_backward(const trc_cholesky *factor, trc_float4 *values);

/* The rest is for this folder alone. */
typedef struct trc_front_job {
    const trc_cholesky *factor;
    int32_t *row_of; /* scratch memory for each variable */
} trc_front_job;

/* Factorises one front, whose children are done. */
TRC_DECLARE_KERNEL(trc_factorize_front);

/* The fronts below the root's two children share no pivot, so two threads can take one half each.
 */
enum { TRC_FIRST_HALF, TRC_SECOND_HALF, TRC_ROOT };
typedef struct trc_substitution {
    const trc_cholesky *factor;
    trc_float4 *values;
    bool backwards;
} trc_substitution;

/* Substitutes through one of those three parts. The job is a trc_substitution. */
TRC_DECLARE_KERNEL(trc_substitute);

#endif
