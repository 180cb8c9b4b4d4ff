/* A *case* is a small job for one core. All cases have the same interface, so that unit/promises.c
 * and the fuzzer can treat every core alike. */
#ifndef TRC_TESTS_CASES_H
#define TRC_TESTS_CASES_H

#include "base/camera.h"
#include "base/image.h"
#include "base/parallel.h"
#include "base/volume.h"
#include "lighting/lighting.h"

typedef enum option_kind {
    OPTION_DOUBLE,
    OPTION_FLOAT,
    OPTION_INT,
    OPTION_COUNT,
    OPTION_BOOL
} option_kind;

/* An option that the fuzzer may set to any value: the `bytes` from `first` on, which hold one or
 * more numbers of one kind. A count stays at or below `most`, the length of the array that it
 * counts. */
typedef struct case_option {
    void *first;
    size_t bytes;
    option_kind kind;
    int most;
} case_option;

#define CASE_OPTION(kind, what)                                                                    \
    {                                                                                              \
        &(what), sizeof(what), OPTION_##kind, 0                                                    \
    }
#define COUNT_OPTION(what, most)                                                                   \
    {                                                                                              \
        &(what), sizeof(what), OPTION_COUNT, most                                                  \
    }
#define LIGHT_OPTIONS(light)                                                                       \
    {&(light), offsetof(trc_light, positional), OPTION_DOUBLE, 0},                                 \
        CASE_OPTION(BOOL, (light).positional), CASE_OPTION(BOOL, (light).bounded),                 \
    {                                                                                              \
        &(light).cone_angle, 8 * sizeof(double), OPTION_DOUBLE, 0                                  \
    }
#define MATERIAL_OPTIONS(material)                                                                 \
    {&(material), offsetof(trc_material, model), OPTION_DOUBLE, 0},                                \
        CASE_OPTION(INT, (material).model)
#define CAMERA_OPTIONS                                                                             \
    {&case_camera, offsetof(trc_camera, parallel), OPTION_DOUBLE, 0},                              \
        CASE_OPTION(BOOL, case_camera.parallel), CASE_OPTION(DOUBLE, case_camera.parallel_scale),  \
        COUNT_OPTION(case_size, 48)

typedef struct core_case {
    const char *name;
    void (*reset)(void); /* sets every option to a valid value */
    /* Runs the core, and keeps the core's state until close(). Only the core may allocate
     * memory. */
    trc_status (*run)(trc_progress progress, trc_error *error);
    void (*close)(void);
    const case_option *fuzzed_options; /* its options, ending with a zeroed entry */
    bool reads_volume; /* it uses case_volume, so call close() before changing that */
} core_case;

extern const core_case anatomy_case, series_case, chainmail_case, elastic_case, contour_case,
    lighting_case, overlay_case, raytrace_case, scan_case, shearwarp_case;

enum { CASE_COUNT = 10, CASE_SIDE = 20 };
extern const core_case *const cases[CASE_COUNT];

/* The inputs that the cases have in common. */
extern trc_volume case_volume; /* two overlapping balls, in Hounsfield units */
extern const case_option volume_options[];
extern trc_camera case_camera;
extern int case_size[2]; /* the picture's width and height */

/* Resets the options of `which`, and the common inputs. */
void case_start(const core_case *which);

/* Discards the previous results, and runs the case. */
trc_status case_run(const core_case *which, trc_progress progress, trc_error *error);

/* Returns zeroed memory for a result, or NULL if there is no room. It ends where a static array
 * does, so that AddressSanitizer catches an overrun. */
void *case_output(size_t count, size_t size);

/* Returns a hash of all the results that the last run wrote to case_output()'s memory. */
uint64_t case_digest(void);

/* Sets up a projection from case_camera, and an output image of case_size. */
trc_status case_picture(trc_matrix *world_to_clip, trc_image *image, trc_error *error);

#endif
