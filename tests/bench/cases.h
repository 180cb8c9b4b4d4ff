/* Work that several benchmarks set up. Each ends the program if it cannot. */
#ifndef TRC_BENCH_CASES_H
#define TRC_BENCH_CASES_H

#include "fixtures/chainmail.h"
#include "fixtures/raytrace.h"
#include "fixtures/scans.h"
#include "reference/paper_chainmail.h"

#include <stdio.h>

void must(trc_status status);

/* With no file they are left undefined. */
void *read_rows(FILE *file, size_t count, size_t size);

/* Opens `rig` with the paper's case on any scan, and gives the same for the paper's solver. */
paper_case set_up_pull(const scan *scan, chainmail_fixture *fixture);

/* A file from meshes.py, about as large as the head CT and in its place, with a camera and two
 * lights. */
void set_up_surface(raytrace_fixture *fixture, const char *path, double specular);

#endif
