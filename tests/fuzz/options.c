/* Turns the cores' options to any values, one after another, and runs them in between. It is a
 * libFuzzer target, and with TRC_SEEDED a program that does the same in every run. */
#include "cases/cases.h"
#include "fixtures/random.h"

#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Which knob, which of its numbers, how to choose the value, and which value. */
enum { ORDER_BYTES = 4, MOST_ORDERS = 12 };

static double choose_double(double old, uint8_t how, uint8_t which)
{
    static const double odd[] = {0,       -0.0,   1,        -1,     0.5,  1e-9, 1e-30,
                                 1e-300,  5e-324, 1e4,      1e9,    1e18, 3e38, 1e100,
                                 DBL_MAX, NAN,    INFINITY, 0x1p31, 90,   180};
    switch (how % 4) {
    case 0:
        return odd[which % (sizeof odd / sizeof *odd)] * (which & 128 ? -1 : 1);
    case 1:
        return (which - 96) / 4.0;
    case 2:
        return old + (which - 128) / 128.0;
    default:
        return old * pow(10, (which - 128) / 8.0);
    }
}

static void turn(const knob *k, const uint8_t *order)
{
    static const int odd[] = {INT_MIN, INT_MIN + 1, -1000, 33, 1001, 65536, INT_MAX - 1, INT_MAX};
    size_t size = k->kind == KNOB_DOUBLE ? sizeof(double) : k->kind == KNOB_BOOL ? 1 : 4;
    void *at = (char *)k->first + order[1] % (k->bytes / size) * size;
    if (k->kind == KNOB_DOUBLE) {
        *(double *)at = choose_double(*(double *)at, order[2], order[3]);
    } else if (k->kind == KNOB_FLOAT) {
        double value = choose_double(*(float *)at, order[2], order[3]);
        *(float *)at = fabs(value) > FLT_MAX ? (value < 0 ? -INFINITY : INFINITY) : (float)value;
    } else if (k->kind == KNOB_BOOL) {
        *(bool *)at = !*(bool *)at;
    } else {
        *(int *)at = k->kind == KNOB_COUNT ? order[3] % (k->most + 2) - 1
                     : order[2] % 4        ? order[3] % (order[2] % 2 ? 6 : 12) - 1
                                           : odd[order[3] % 8];
    }
}

static const knob *pick(const knob *knobs, uint8_t which)
{
    size_t count = 1;
    while (knobs[count].first)
        count++;
    return knobs + which % count;
}

static void run(const core_case *which)
{
    trc_error error = {""};
    if (case_run(which, (trc_progress){0}, &error) != TRC_OK && strlen(error.message) < 12)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < 1 || size > 1 + ORDER_BYTES * MOST_ORDERS)
        return 0;
    const core_case *which = cases[data[0] % CASE_COUNT];
    case_start(which);
    for (const uint8_t *order = data + 1; order + ORDER_BYTES <= data + size;
         order += ORDER_BYTES) {
        bool on_volume = which->reads_volume && order[0] >= 200;
        if (order[2] >= 224)
            run(which);
        if (on_volume)
            which->close();
        turn(pick(on_volume ? volume_knobs : which->knobs, order[0]), order);
    }
    run(which);
    which->close();
    return 0;
}

#ifdef TRC_SEEDED
int main(void)
{
    for (uint64_t round = 0, seed = 1; round < 3000; round++) {
        uint8_t data[1 + ORDER_BYTES * 4] = {round % CASE_COUNT};
        for (size_t i = 1; i < sizeof data; i++)
            data[i] = (uint8_t)random_below(&seed, 256);
        LLVMFuzzerTestOneInput(data, 1 + ORDER_BYTES * (1 + (size_t)random_below(&seed, 4)));
    }
    return 0;
}
#endif
