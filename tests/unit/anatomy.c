/* Checks the parts found in a computed chest, for grids in several orientations and on several
 * ranks. */
#include "anatomy/tissues.h"
#include "fixtures/threaded_ranks.h"
#include "unit/unit.h"

enum { MOST_VOXELS = 160 * 160 * 160, PARTS = TRC_PART_BONE + 1 };

static int16_t voxels[MOST_VOXELS], cleaned[MOST_VOXELS];
static uint8_t truth[MOST_VOXELS];

/* Returns the true part at position `p`, in millimetres, and sets its value in HU. The phantom has
 * two lungs, a spine, a contrast-filled aorta and a bubble of gas. It lies `gap` above a curved
 * table. */
static trc_body_part part_at(const double p[3], double gap, double *value)
{
    double spine = hypot(p[0], p[1] - 45), table = p[1] - 75 - gap + p[0] * p[0] / 900;
    if (hypot(p[0] / 105, p[1] / 75) > 1)
        return table > 0 && table < 4.5 ? (*value = 350, TRC_PART_TABLE)
                                        : (*value = -1000, TRC_PART_OUTSIDE);
    if (spine < 15)
        return *value = spine > 11 ? 1000 : 330, TRC_PART_BONE;
    if (hypot(p[0] + 2, p[1] - 5) < 10)
        return *value = 330, TRC_PART_CONTRAST;
    if (hypot(hypot((fabs(p[0]) - 55) / 33, p[1] / 42), (p[2] - 10) / 60) < 1)
        return *value = -840, TRC_PART_LUNG;
    if (hypot(hypot(p[0], p[1] + 40), p[2] + 40) < 12)
        return *value = -1000, TRC_PART_CAVITY;
    return *value = 40, TRC_PART_SOFT;
}

/* Fills `voxels` and `truth`. `round` permutes and reverses the grid's axes. In odd rounds the
 * table touches the skin. */
static trc_volume draw_chest(int round, uint64_t *seed)
{
    const double extent[3] = {236, 200, 150};
    trc_matrix to_world = {{{0}, {0}, {0}, {0, 0, 0, 1}}};
    int size[3];
    for (int axis = 0; axis < 3; axis++) {
        int along = (axis + round) % 3;
        double step = uniform(seed, 1.5, along == 2 ? 4 : 2) * (round >> axis & 1 ? -1 : 1);
        size[axis] = (int)(extent[along] / fabs(step));
        to_world.m[along][axis] = step;
        to_world.m[along][3] = -step * size[axis] / 2;
    }
    size_t i = 0;
    TRC_FOR_BOX (at, trc_box_of_size(size)) {
        double place[3], value = 0;
        trc_matrix_apply(&to_world, (double[]){at[0], at[1], at[2]}, place);
        truth[i] = part_at(place, round % 2 ? 0 : 12, &value);
        voxels[i++] = (int16_t)(value + uniform(seed, -15, 15));
    }
    trc_volume volume = trc_volume_default(voxels, TRC_INT16, size);
    volume.index_to_world = to_world;
    return volume;
}

static trc_anatomy *analyse(const trc_volume *scan)
{
    trc_scan_profile profile = trc_profile_scan(scan, TRC_MODALITY_AUTO);
    trc_anatomy *anatomy = NULL;
    assert_int_equal(trc_anatomy_create(scan, &profile, (trc_progress){0}, &anatomy, NULL), TRC_OK);
    return anatomy;
}

static void classify_all(const trc_anatomy *anatomy, const trc_volume *scan, uint8_t *parts)
{
    trc_box all = trc_box_of_size(scan->size), rows = all;
    rows.high[0] = 1;
    TRC_FOR_BOX (at, rows) {
        double values[160];
        trc_volume_read_span(scan, at, scan->size[0], values);
        trc_anatomy_classify(anatomy, at, scan->size[0], values, parts + trc_box_index(all, at));
    }
}

TEST(each_part_is_found_and_only_the_table_is_removed)
{
    static uint8_t parts[MOST_VOXELS];
    uint64_t seed = 1;
    for (int round = 0; round < 8; round++) {
        trc_volume scan = draw_chest(round, &seed);
        trc_anatomy *anatomy = analyse(&scan);
        classify_all(anatomy, &scan, parts);
        assert_int_equal(trc_remove_table(anatomy, &scan, cleaned, (trc_progress){0}, NULL),
                         TRC_OK);
        double all[PARTS] = {0}, right[PARTS] = {0}, removed = 0;
        for (size_t i = 0; i < trc_box_count(trc_box_of_size(scan.size)); i++) {
            all[truth[i]]++;
            right[truth[i]] += parts[i] == truth[i];
            removed += truth[i] == TRC_PART_TABLE && cleaned[i] == TRC_HU_AIR;
            if (truth[i] > TRC_PART_TABLE &&
                (cleaned[i] != voxels[i] || parts[i] <= TRC_PART_TABLE))
                fail_msg("round %d takes a voxel of part %d for %d", round, truth[i], parts[i]);
        }
        /* Where the table touches the skin, some of it stays with the patient. */
        double table_fraction = round % 2 ? 0.75 : 0.995;
        assert_at_least(removed / all[TRC_PART_TABLE], table_fraction);
        for (int part = 0; part < PARTS; part++)
            if (right[part] < (part == TRC_PART_TABLE ? table_fraction : 0.995) * all[part])
                fail_msg("round %d finds %g of part %d", round, right[part] / all[part], part);
        trc_anatomy_destroy(anatomy);
    }
}

TEST(an_infants_thin_chest_wall_is_no_table)
{
    const int size[3] = {140, 110, 90};
    uint64_t seed = 5;
    size_t count = 0;
    TRC_FOR_BOX (at, trc_box_of_size(size)) {
        double x = at[0] - 70, y = at[1] - 55;
        bool lung = hypot(x / 55, y / 40) < 1 && fabs(x) > 16 && at[2] > 15;
        voxels[count++] = (int16_t)((hypot(x / 60, y / 45) > 1 ? -1000
                                     : lung                    ? -700
                                                               : 40) +
                                    uniform(&seed, -15, 15));
    }
    trc_volume scan = trc_volume_default(voxels, TRC_INT16, size);
    trc_anatomy *anatomy = analyse(&scan);
    assert_false(trc_anatomy_has_table(anatomy));
    trc_anatomy_destroy(anatomy);
}

/* Returns the value at `p`, in millimetres, of a head with an ear and a row of fingers. It rests on
 * a towel in a holder, and a thin sheet lies 3 mm from its skin. `is_patient` says what is there.
 */
static double head_at(const double p[3], bool *is_patient)
{
    double radius = hypot(p[0], p[1]);
    bool ear = fabs(p[1] + 10 + (p[0] - 50) / 2) < 1.5 && p[0] > 45 && p[0] < 72 && fabs(p[2]) < 20;
    double finger =
        p[1] < -62 && fabs(p[0]) < 32 && p[2] > 20 ? hypot(fmod(p[0] + 32, 16) - 8, p[1] + 72) : 99;
    *is_patient = radius < 50 || ear || finger < 8.5;
    if (*is_patient)
        return finger < 3.5 ? 900 : 40;
    if (p[1] > 0 && radius > 74 && radius < 78)
        return 400;
    if (p[1] > 20 && radius > 53 && radius < 74)
        return radius < 54 ? -280 : -700;
    return -1000;
}

TEST(a_holder_goes_with_its_towel_and_sheet_but_an_ear_and_fingers_stay)
{
    const int size[3] = {160, 160, 120};
    uint64_t seed = 6;
    size_t count = 0;
    TRC_FOR_BOX (at, trc_box_of_size(size)) {
        bool is_patient = false;
        double value = head_at((double[]){at[0] - 80, at[1] - 81, at[2] - 60}, &is_patient);
        truth[count] = is_patient;
        voxels[count++] = (int16_t)(value + uniform(&seed, -15, 15));
    }
    trc_volume scan = trc_volume_default(voxels, TRC_INT16, size);
    trc_anatomy *anatomy = analyse(&scan);
    assert_int_equal(trc_remove_table(anatomy, &scan, cleaned, (trc_progress){0}, NULL), TRC_OK);
    size_t taken = 0, left = 0;
    for (size_t i = 0; i < count; i++) {
        taken += truth[i] && cleaned[i] != voxels[i];
        left += !truth[i] && cleaned[i] > -900;
    }
    assert_int_equal(taken, 0);
    assert_int_equal(left, 0);
    trc_anatomy_destroy(anatomy);
}

typedef struct shared_scan {
    trc_volume whole;
    volume_distribution how;
    const uint8_t *expected, *labels;
} shared_scan;

static trc_status analyse_on_rank(trc_ranks *ranks, void *context, trc_error *error)
{
    const shared_scan *shared = context;
    trc_volume piece = distribute_volume(&shared->whole, ranks, shared->how);
    size_t count = trc_box_count(trc_box_of_size(piece.size));
    trc_anatomy *anatomy = analyse(&piece);
    uint8_t *parts = malloc(MOST_VOXELS);
    classify_all(anatomy, &shared->whole, parts);
    bool same = memcmp(parts, shared->expected, count) == 0;
    int16_t *own = malloc(sizeof cleaned);
    same &= trc_remove_table(anatomy, &piece, own, (trc_progress){0}, error) == TRC_OK;
    TRC_FOR_BOX (at, piece.held)
        same &= own[trc_box_index(piece.held, at)] ==
                cleaned[trc_box_index(trc_box_of_size(piece.size), at)];
    same &= trc_label_tissues(anatomy, &piece, parts, (trc_progress){0}, error) == TRC_OK;
    TRC_FOR_BOX (at, piece.held)
        same &= parts[trc_box_index(piece.held, at)] ==
                shared->labels[trc_box_index(trc_box_of_size(piece.size), at)];
    free(own);
    free(parts);
    free((void *)piece.voxels);
    trc_anatomy_destroy(anatomy);
    return same ? TRC_OK : trc_fail(error, TRC_INVALID, "The parts differ.");
}

TEST(ranks_find_what_one_process_does)
{
    static uint8_t parts[MOST_VOXELS], labels[MOST_VOXELS];
    uint64_t seed = 2;
    shared_scan shared = {draw_chest(3, &seed), .expected = parts, .labels = labels};
    trc_anatomy *anatomy = analyse(&shared.whole);
    classify_all(anatomy, &shared.whole, parts);
    assert_int_equal(trc_remove_table(anatomy, &shared.whole, cleaned, (trc_progress){0}, NULL),
                     TRC_OK);
    assert_int_equal(trc_label_tissues(anatomy, &shared.whole, labels, (trc_progress){0}, NULL),
                     TRC_OK);
    trc_anatomy_destroy(anatomy);
    for (shared.how = 0; shared.how < VOLUME_DISTRIBUTIONS; shared.how++)
        assert_int_equal(run_on_ranks(3, analyse_on_rank, &shared, &(trc_error){0}), TRC_OK);
}

/* Refills the chest with the given mean for each part, and returns its profile. Parts with a mean
 * of 0 get no noise. */
static trc_scan_profile profile_with(trc_volume *scan, const double means[PARTS], double noise)
{
    uint64_t seed = 3;
    for (size_t i = 0; i < trc_box_count(trc_box_of_size(scan->size)); i++) {
        double mean = means[truth[i]];
        voxels[i] = (int16_t)(mean + (mean != 0 ? uniform(&seed, -noise, noise) : 0));
    }
    return trc_profile_scan(scan, TRC_MODALITY_AUTO);
}

TEST(the_values_tell_the_modality_unless_it_is_stated)
{
    uint64_t seed = 4;
    trc_volume scan = draw_chest(0, &seed);
    trc_scan_profile airless = profile_with(&scan, (double[]){-90, -90, 50, 60, 40, 200, 700}, 20);
    assert_true(airless.modality == TRC_MODALITY_CT && !airless.masked);
    trc_scan_profile bone = profile_with(&scan, (double[]){0, 0, 0, 0, 0, 0, 400}, 450);
    assert_true(bone.modality == TRC_MODALITY_CT && bone.masked && bone.bone_only);
    assert_int_equal(profile_with(&scan, (double[]){0, 0, 0, 1, 2, 52, 9}, 0).modality,
                     TRC_MODALITY_LABELS);
    assert_int_equal(profile_with(&scan, (double[]){20, 20, 20, 40, 500, 700, 90}, 19).modality,
                     TRC_MODALITY_MR);
    assert_int_equal(trc_profile_scan(&scan, TRC_MODALITY_PET).modality, TRC_MODALITY_PET);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_part_is_found_and_only_the_table_is_removed),
        cmocka_unit_test(an_infants_thin_chest_wall_is_no_table),
        cmocka_unit_test(a_holder_goes_with_its_towel_and_sheet_but_an_ear_and_fingers_stay),
        cmocka_unit_test(ranks_find_what_one_process_does),
        cmocka_unit_test(the_values_tell_the_modality_unless_it_is_stated),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
