/* A small job for each core, behind one interface, for the table of promises and the fuzzer. */
#ifndef TRC_TESTS_CASES_H
#define TRC_TESTS_CASES_H

#include "base/camera.h"
#include "base/image.h"
#include "base/parallel.h"
#include "base/volume.h"
#include "lighting/lighting.h"

typedef enum knob_kind { KNOB_DOUBLE, KNOB_FLOAT, KNOB_INT, KNOB_COUNT, KNOB_BOOL } knob_kind;

/* Options that a caller could set to anything. A count stays within `most`, its array's length. */
typedef struct knob {
    void *first;
    size_t bytes;
    knob_kind kind;
    int most;
} knob;

#define KNOB(kind, what)                                                                           \
    {                                                                                              \
        &(what), sizeof(what), KNOB_##kind, 0                                                      \
    }
#define COUNT_KNOB(what, most)                                                                     \
    {                                                                                              \
        &(what), sizeof(what), KNOB_COUNT, most                                                    \
    }
#define LIGHT_KNOBS(light)                                                                         \
    {&(light), offsetof(trc_light, positional), KNOB_DOUBLE, 0}, KNOB(BOOL, (light).positional),   \
        KNOB(BOOL, (light).bounded),                                                               \
    {                                                                                              \
        &(light).cone_angle, 8 * sizeof(double), KNOB_DOUBLE, 0                                    \
    }
#define MATERIAL_KNOBS(material)                                                                   \
    {&(material), offsetof(trc_material, model), KNOB_DOUBLE, 0}, KNOB(INT, (material).model)
#define CAMERA_KNOBS                                                                               \
    {&case_camera, offsetof(trc_camera, parallel), KNOB_DOUBLE, 0},                                \
        KNOB(BOOL, case_camera.parallel), KNOB(DOUBLE, case_camera.parallel_scale),                \
        COUNT_KNOB(case_size, 48)

typedef struct core_case {
    const char *name;
    void (*reset)(void); /* to sound options */
    /* Allocates nothing itself, and keeps the core's state until close(). */
    trc_status (*run)(trc_progress progress, trc_error *error);
    void (*close)(void);
    const knob *knobs; /* up to one that is zeroed */
    bool reads_volume; /* case_volume, whose knobs need a close() */
} core_case;

extern const core_case anatomy_case, series_case, chainmail_case, contour_case, lighting_case,
    raytrace_case, scan_case, shearwarp_case;

enum { CASE_COUNT = 8, CASE_SIDE = 20 };
extern const core_case *const cases[CASE_COUNT];

extern trc_volume case_volume; /* two lumps in Hounsfield units */
extern const knob volume_knobs[];
extern trc_camera case_camera;
extern int case_size[2];

/* Resets `which` and what the trials share. */
void case_start(const core_case *which);
trc_status case_run(const core_case *which, trc_progress progress, trc_error *error);

/* Room for a result, which ends where a sanitizer is watching. NULL if it would be too large for a
 * trial. */
void *case_output(size_t count, size_t size);
/* Of all that the last run put there. */
uint64_t case_digest(void);

/* From case_camera and case_size. */
trc_status case_picture(trc_matrix *world_to_clip, trc_image *image, trc_error *error);

#endif
