/* Sets up the inputs that several benchmarks share. Each function ends the program if it fails. */
#ifndef TRC_BENCH_CORES_INPUTS_H
#define TRC_BENCH_CORES_INPUTS_H

#include "fixtures/chainmail.h"
#include "fixtures/raytrace.h"
#include "fixtures/scans.h"
#include "reference/paper_chainmail.h"

#include <stdio.h>

void require_ok(trc_status status);

/* Allocates `count` items of `size` bytes, and leaves them undefined. */
void *allocate_array(size_t count, size_t size);

/* Allocates `count` items of `size` bytes, and reads them from `file`. */
void *read_array(FILE *file, size_t count, size_t size);

/* Returns the camera for a frame of the orbit that the volume renderers draw. Frames are 40 degrees
 * apart. */
trc_camera orbit_camera(const scan *scan, int frame, bool parallel);

/* Returns a camera on that orbit, `degrees` around the z axis from the front of the scan. */
trc_camera camera_at_azimuth(const scan *scan, double degrees, bool parallel);

/* Opens `fixture` with a pull of 10 mm on the side of `scan`. Returns the same pull for the solvers
 * of Lee and Kye's paper. */
paper_case set_up_pull(const scan *scan, chainmail_fixture *fixture);

/* Moves the pull's grab point by a nanometre. It holds the same node as before, but the next solve
 * has to compute all its timestamps again, as for a new grab. */
void grab_again(chainmail_fixture *fixture);

/* Opens `fixture` with a mesh that meshes.py wrote, a camera and two lights. The mesh must have
 * about the size and position of the head CT. */
void set_up_surface(raytrace_fixture *fixture, const char *path, double specular);

#endif
