/* A small job for each core, behind one interface, for the table of promises and the fuzzer. */
#ifndef TRC_TESTS_TRIALS_H
#define TRC_TESTS_TRIALS_H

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
    {&trial_camera, offsetof(trc_camera, parallel), KNOB_DOUBLE, 0},                               \
        KNOB(BOOL, trial_camera.parallel), KNOB(DOUBLE, trial_camera.parallel_scale),              \
        COUNT_KNOB(trial_size, 48)

typedef struct trial {
    const char *name;
    void (*reset)(void); /* to sound options */
    /* Allocates nothing itself, and keeps the core's state until close(). */
    trc_status (*run)(trc_progress progress, trc_error *error);
    void (*close)(void);
    const knob *knobs; /* up to one that is zeroed */
    bool reads_volume; /* trial_volume, whose knobs need a close() */
} trial;

extern const trial anatomy_trial, series_trial, chainmail_trial, contour_trial, lighting_trial,
    raytrace_trial, scan_trial, shearwarp_trial;

enum { TRIAL_COUNT = 8, TRIAL_SIDE = 20 };
extern const trial *const trials[TRIAL_COUNT];

extern trc_volume trial_volume; /* two lumps in Hounsfield units */
extern const knob volume_knobs[];
extern trc_camera trial_camera;
extern int trial_size[2];

/* Resets `which` and what the trials share. */
void trial_start(const trial *which);
trc_status trial_run(const trial *which, trc_progress progress, trc_error *error);

/* Room for a result, which ends where a sanitizer is watching. NULL if it would be too large for a
 * trial. */
void *trial_output(size_t count, size_t size);
/* Of all that the last run put there. */
uint64_t trial_digest(void);

/* From trial_camera and trial_size. */
trc_status trial_picture(trc_matrix *world_to_clip, trc_image *image, trc_error *error);

#endif
