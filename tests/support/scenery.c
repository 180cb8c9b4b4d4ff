#include "support/scenery.h"

#include "support/random.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct pen {
    scenery scenery;
    uint64_t seed;
    FILE *file;
    double size; /* of a shape */
} pen;

__attribute__((format(printf, 2, 3))) static void say(const pen *pen, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vfprintf(pen->file, format, arguments);
    va_end(arguments);
}

static double any(pen *pen, double low, double high)
{
    return uniform(&pen->seed, low, high);
}

static void say_point(const pen *pen, const char *before, const double point[3])
{
    say(pen, "%s", before);
    for (int axis = 0; axis < 3; axis++)
        say(pen, " %.17g", point[axis] * pen->scenery.scale + pen->scenery.offset);
}

static void say_radius(pen *pen, double sign)
{
    say(pen, " %.17g", sign * any(pen, 0.2, 1) * pen->size * pen->scenery.scale);
}

static void say_material(pen *pen)
{
    double n[9];
    for (int i = 0; i < 9; i++)
        n[i] = any(pen, 0, 1);
    bool clear = n[7] < 0.2, shiny = n[8] < 0.4;
    say(pen, "\nf %.3f %.3f %.3f %.3f %.3f %.1f %.3f %.3f", n[0], n[1], n[2],
        clear ? 0.2 : 0.5 + n[3] / 2, shiny * n[4] / 2, 1 + 50 * n[5], clear * 0.7, 1 + n[6]);
}

/* A star, which is concave. */
static void say_polygon(pen *pen, const double centre[3], bool patch)
{
    double axes[3][3];
    random_rotation(&pen->seed, axes);
    int count = 3 + random_below(&pen->seed, 6);
    say(pen, "\n%s %d", patch ? "pp" : "p", count);
    for (int i = 0; i < count; i++) {
        double radius = pen->size * any(pen, 0.5, 2), angle = 2 * M_PI * i / count, point[3],
               outward[3];
        for (int axis = 0; axis < 3; axis++) {
            outward[axis] = cos(angle) * axes[0][axis] + sin(angle) * axes[1][axis];
            point[axis] = centre[axis] + radius * outward[axis];
        }
        say_point(pen, "\n", point);
        for (int axis = 0; patch && axis < 3; axis++)
            say(pen, " %.6f", axes[2][axis] + 0.4 * outward[axis]);
    }
}

static void say_shape(pen *pen, int kind)
{
    double centre[3], sign = any(pen, 0, 1) < 0.15 ? -1 : 1;
    for (int axis = 0; axis < 3; axis++)
        centre[axis] = any(pen, -1, 1);
    say_material(pen);
    if (kind == WITH_POLYGONS || kind == WITH_PATCHES) {
        say_polygon(pen, centre, kind == WITH_PATCHES);
        return;
    }
    say_point(pen, kind == WITH_SPHERES ? "\ns" : "\nc", centre);
    say_radius(pen, sign);
    for (int i = kind == WITH_SPHERES && any(pen, 0, 1) < 0.3 ? 2 : 0; i > 0; i--)
        say_radius(pen, sign);
    if (kind == WITH_SPHERES)
        return;
    for (int axis = 0; axis < 3; axis++)
        centre[axis] += any(pen, -2, 2) * pen->size;
    say_point(pen, "\n", centre);
    say_radius(pen, any(pen, 0, 1) < 0.2 ? 0 : sign);
}

char *scenery_write(scenery scenery)
{
    char *text = NULL;
    size_t size = 0;
    pen pen = {scenery, scenery.seed, open_memstream(&text, &size), 0.6 / cbrt(scenery.count + 1)};
    if (!pen.file)
        abort();
    double turn = any(&pen, 0, 2 * M_PI);
    say_point(&pen, "b 0.2 0.3 0.5\nv\nfrom", (double[]){4 * cos(turn), 4 * sin(turn), 1.5});
    say_point(&pen, "\nat", (double[3]){0});
    say(&pen, "\nup 0 0 1\nangle 40\nresolution %d %d", scenery.side, scenery.side);
    for (int i = 0; i < 3; i++)
        say_point(&pen, "\nl", (double[]){3 * cos(turn + i - 1), 3 * sin(turn + i - 1), 2 + i});
    for (int i = 0, kind = 1; i < scenery.count; kind = kind < WITH_CONES ? 2 * kind : 1)
        if (scenery.kinds & kind && ++i)
            say_shape(&pen, kind);
    if (scenery.kinds & WITH_PLANE) {
        say_material(&pen);
        say_point(&pen, "\npl", (double[]){0, 0, -1.3});
        say_point(&pen, "", (double[]){1, 0, -1.2});
        say_point(&pen, "", (double[]){0, 1, -1.35});
    }
    (void)fclose(pen.file);
    return text;
}
