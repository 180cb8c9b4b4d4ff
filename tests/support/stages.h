/* Random lights, materials and vertices. */
#ifndef TRC_TESTS_STAGES_H
#define TRC_TESTS_STAGES_H

#include "lighting/vertices.h"

enum { STAGE_VERTICES = 70000, STAGE_LIGHTS = 3000 };

typedef struct stage {
    trc_illumination illumination;
    trc_vertices vertices;
    trc_light lights[STAGE_LIGHTS];
    float positions[STAGE_VERTICES][3], normals[STAGE_VERTICES][3];
    uint8_t colors[STAGE_VERTICES][3];
    float irradiance[STAGE_VERTICES];
    trc_error error;
} stage;

/* Vertices in patches on the unit sphere, so that blocks of them are skipped. There is only one. */
stage *random_stage(uint64_t *seed, int vertices, int lights);

trc_status stage_light(stage *stage);

#endif
