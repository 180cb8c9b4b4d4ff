/* Feeds arbitrary bytes to the NFF parser, and traces whatever it accepts. This is a libFuzzer
 * target. With TRC_SEEDED it is instead a program that mutates random scenes, the same way in every
 * run. */
#include "fixtures/random.h"
#include "fixtures/random_scenes.h"
#include "fixtures/raytrace.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    raytrace_fixture fixture;
    bool parsed = raytrace_fixture_parse(&fixture, (const char *)data, size) == TRC_OK;
    if (!fixture.scene && strncmp(fixture.error.message, "Line ", strlen("Line ")) != 0)
        abort();
    if (parsed && raytrace_fixture_resize(&fixture, 5, 3) == TRC_OK)
        (void)raytrace_fixture_trace(&fixture);
    raytrace_fixture_close(&fixture);
    return 0;
}

#ifdef TRC_SEEDED
static void mutate(uint64_t *seed, char *text, size_t size)
{
    static const char *const words[] = {
        " ",     "\n",     "\r",         "#",    "-",     ".",    "e",   ",",   " 0 ", "e29 ",
        "e-35 ", "e-320 ", "9999999999", " p 3", " pp 9", " pl ", " s ", " f ", " v ", "\xff"};
    const char *word = words[random_below(seed, sizeof words / sizeof *words)];
    for (size_t at = random_below(seed, (int)size); *word && at < size;)
        text[at++] = *word++;
}

int main(void)
{
    for (uint64_t round = 0, seed = 1; round < 4000; round++) {
        char *text =
            random_scene_write((random_scene){round, WITH_EVERYTHING, (int)round % 7, 8, 1, 0});
        size_t size = round % 8 ? strlen(text) : 1 + (size_t)random_below(&seed, (int)strlen(text));
        char *exact = realloc(text, size); /* so that a read past the end is caught */
        if (!exact)
            abort();
        for (uint64_t i = 0; i <= round % 3; i++)
            mutate(&seed, exact, size);
        LLVMFuzzerTestOneInput((const uint8_t *)exact, size);
        free(exact);
    }
    return 0;
}
#endif
