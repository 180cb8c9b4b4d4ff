/* Grouping DICOM frames into series, decoding their pixels, and converting coordinates. */
#include "scan/series.h"
#include "scan/coordinates.h"
#include "unit/unit.h"

enum { MOST_FRAMES = 200 };

/* A frame's `slice.source` records which volume it really belongs to. */
typedef struct study {
    trc_dicom_frame frames[MOST_FRAMES];
    size_t count;
    trc_series_listing listing;
} study;

static trc_dicom_frame *add_frame(study *s, int volume, double z, int number)
{
    trc_dicom_frame *frame = &s->frames[s->count];
    *frame = (trc_dicom_frame){.file = (int)s->count,
                               .frame_count = 1,
                               .instance = s->count + 1,
                               .width = 8,
                               .height = 8,
                               .thickness = 2};
    frame->slice = (trc_slice){.slope = 1, .type = TRC_INT16, .number = number, .source = volume};
    trc_place_frame(frame, (double[]){3, -4, 5}, (double[]){0.8, 0, 0.6, 0, 1, 0}, (double[]){1, 1},
                    z);
    s->count++;
    return frame;
}

static bool are_of_one_volume(__attribute__((unused)) void *context, const trc_dicom_frame *a,
                              const trc_dicom_frame *b)
{
    return a->slice.source == b->slice.source;
}

/* Shuffles the frames, since a folder lists its files in any order, and then finds the series. */
static void sort_shuffled(study *s, uint64_t *seed)
{
    const char *paths[MOST_FRAMES];
    for (size_t i = 0; i < s->count; i++) {
        size_t other = (size_t)uniform(seed, 0, (double)i + 0.99);
        trc_dicom_frame kept = s->frames[i];
        s->frames[i] = s->frames[other], s->frames[other] = kept;
        paths[i] = "folder/file";
    }
    trc_series_request request = {s->frames, s->count, paths, -1, are_of_one_volume, NULL};
    assert_int_equal(trc_find_series(&request, &s->listing, NULL), TRC_OK);
}

/* Checks that each volume is one series with all its slices, and that the longest comes first. */
static void assert_volumes(study *s, const int *lengths, int count)
{
    const trc_series *all = s->listing.series.items;
    assert_int_equal(s->listing.series.count, count);
    for (int i = 0; i < count; i++) {
        int volume = trc_series_frame(&s->listing, &all[i], 0)->slice.source;
        assert_int_equal(all[i].count, lengths[volume]);
        assert_true(all[i].count <= all->count);
        assert_int_equal(trc_is_rest_of_series(&s->listing, all, &all[i]), i > 0);
        for (size_t k = 0; k < all[i].count; k++)
            assert_int_equal(trc_series_frame(&s->listing, &all[i], k)->slice.source, volume);
    }
    trc_series_listing_free(&s->listing);
}

/* What tells the volumes of a series apart. */
enum { BY_ECHO, BY_WEIGHTING, BY_IMAGE_TYPE, BY_ACQUISITION, BY_NUMBERS, BY_TIME, CLUES };

TEST(volumes_that_share_a_series_are_never_mixed)
{
    static study s;
    uint64_t seed = 1;
    for (int round = 0; round < 300; round++) {
        int count = 2 + round % 3, clue = round / 3 % CLUES, lengths[4], number = 1;
        s.count = 0;
        for (int volume = 0; volume < count; volume++) {
            double offset = round % 2            ? 0
                            : clue == BY_NUMBERS ? 2.0 * volume / count
                                                 : uniform(&seed, 0.3, 1.7);
            lengths[volume] = clue == BY_NUMBERS ? 12 : (int)uniform(&seed, 5, 20);
            number = clue != BY_NUMBERS && round % 7 == 0 ? 1 : number;
            for (int k = 0; k < lengths[volume]; k++) {
                bool runs_back = clue == BY_NUMBERS && count == 2 && volume == 1 && round % 4 == 0;
                trc_dicom_frame *frame =
                    add_frame(&s, volume, offset + 2 * (runs_back ? 11 - k : k), number++);
                frame->echo_time = clue == BY_ECHO ? 10 + 30 * volume : 0;
                frame->weighting = clue == BY_WEIGHTING ? volume : 0;
                frame->image_type = clue == BY_IMAGE_TYPE ? volume : 0;
                frame->acquisition = clue == BY_ACQUISITION ? volume : 0;
                frame->seconds = clue == BY_TIME ? 4e4 + 70 * volume + 0.1 * k : 0;
                frame->modality = clue >= BY_NUMBERS ? TRC_MODALITY_CT : TRC_MODALITY_MR;
            }
        }
        sort_shuffled(&s, &seed);
        assert_volumes(&s, lengths, count);
    }
}

TEST(one_volume_stays_whole_despite_copies_jitter_and_acquisitions)
{
    static study s;
    uint64_t seed = 2;
    for (int round = 0; round < 100; round++) {
        int length = (int)uniform(&seed, 4, 60), each = (int)uniform(&seed, 1, 9);
        s.count = 0;
        for (int k = 0; k < length; k++) {
            trc_dicom_frame *frame =
                add_frame(&s, 0, 2 * k + uniform(&seed, -1e-3, 1e-3), round % 2 ? k + 1 : 0);
            frame->acquisition = k / each;
            frame->seconds = 8.0 * (double)frame->acquisition;
            frame->echo_time = 90 + uniform(&seed, -0.01, 0.01);
            if (uniform(&seed, 0, 1) < 0.1) {
                trc_dicom_frame *copy = &s.frames[s.count];
                *copy = *frame;
                copy->file = (int)s.count++;
                copy->instance += round % 3 ? 0 : 1000;
            }
        }
        sort_shuffled(&s, &seed);
        assert_volumes(&s, &length, 1);
    }
}

TEST(stored_bits_are_shifted_and_signed_and_padding_becomes_air)
{
    trc_slice slice = {.slope = 2, .intercept = -24, .type = TRC_INT16, .bits = 12};
    trc_pixel_coding coding = {.shift = 4, .masked = true};
    trc_set_padding(&coding, &slice, 2000, 2001, true);
    int16_t pixels[] = {5 * 16 + 3, -7 * 16 + 9, 2000 * 16, 2001 * 16, 2002 * 16};
    trc_decode_pixels(&coding, &slice, pixels, 5);
    assert_memory_equal(pixels, ((int16_t[]){5, -7, -488, -488, 2002}), sizeof pixels);

    float values[3];
    trc_value_table table = {(double[]){10, 20, 40}, 3, -1};
    trc_look_up_pixels(&table, TRC_INT16, (int16_t[]){-9, 0, 5}, 3, values);
    assert_memory_equal(values, ((float[]){10, 20, 40}), sizeof values);
}

TEST(units_and_spaces_become_millimetres_in_lps)
{
    const char *const micro[] = {"um", "µm", "micron", "Micrometers", "micrometre"};
    for (int i = 0; i < 5; i++)
        assert_true(trc_millimetres_in(micro[i]) == 1e-3);
    assert_true(trc_millimetres_in("") == 1 && trc_millimetres_in("CM") == 10);
    assert_true(trc_millimetres_in("seconds") == 0);

    trc_matrix ras = {{{0, 2, 0, 1}, {3, 0, 0, 2}, {0, 0, 4, 3}, {0, 0, 0, 1}}};
    trc_matrix lps = trc_to_lps(&ras, TRC_SPACE_RAS, (double[]){10, 10, 10});
    double place[3];
    trc_matrix_apply(&lps, (double[]){1, 1, 1}, place);
    assert_true(place[0] == -30 && place[1] == -50 && place[2] == 70);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(volumes_that_share_a_series_are_never_mixed),
        cmocka_unit_test(one_volume_stays_whole_despite_copies_jitter_and_acquisitions),
        cmocka_unit_test(stored_bits_are_shifted_and_signed_and_padding_becomes_air),
        cmocka_unit_test(units_and_spaces_become_millimetres_in_lps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
