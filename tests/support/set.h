/* An NFF scene, ready to be traced. */
#ifndef TRC_TESTS_SET_H
#define TRC_TESTS_SET_H

#include "nff/nff.h"
#include "raytrace/raytrace.h"

enum { SET_MOST_LIGHTS = 64 };

/* `view` points into the struct, so it must not be copied. */
typedef struct set {
    trc_nff *scene;
    trc_nff_mesh mesh;
    trc_part part;
    trc_coat coat;
    trc_world *world;
    trc_light lights[SET_MOST_LIGHTS];
    trc_camera camera;
    trc_raytrace_view view; /* with the benchmark's sampling */
    trc_image image;
    trc_ray_counts counts;
    trc_error error;
} set;

/* The seven of Haines's table, with his counts. */
typedef struct spd_scene {
    const char *name;
    trc_ray_counts counts;
} spd_scene;

enum { SPD_COUNT = 7 };
extern const spd_scene SPD[SPD_COUNT];

/* The path of a public file under TROCAR_DATA. It lasts until the next call. */
const char *public_file(const char *folder, const char *name, const char *extension);

/* Whether or not these succeed, the set has to be closed. */
trc_status set_parse(set *set, const char *text, size_t size);
trc_status set_read(set *set, const char *path);

/* Takes over the arrays of `mesh`, and drops any exact shapes. */
void set_replace_mesh(set *set, trc_nff_mesh mesh);

/* Makes the world again from `part` and `coat`. */
trc_status set_build(set *set);

/* After a change to `camera`. */
trc_status set_resize(set *set, int width, int height);

trc_status set_trace(set *set);
void set_close(set *set);

/* Of the colours of two RGBA pictures, in dB. */
double picture_psnr(const uint8_t *a, const uint8_t *b, size_t pixels);

#endif
