/* What every core promises: the same bytes on any number of threads, and recovery from a failed
 * allocation or an abort. The linker's --wrap sends every allocation through this file. */
#include "cases/cases.h"
#include "unit/unit.h"

#include <omp.h>
#include <stdatomic.h>

/* The allocations are counted from 1, and the one numbered `failing_allocation` returns NULL. */
static atomic_int allocations, failing_allocation;

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses)
#define WRAP(name, parameters, arguments)                                                          \
    void *__real_##name parameters;                                                                \
    void *__wrap_##name parameters                                                                 \
    {                                                                                              \
        return ++allocations == failing_allocation ? NULL : __real_##name arguments;               \
    }
WRAP(malloc, (size_t size), (size))
WRAP(calloc, (size_t count, size_t size), (count, size))
WRAP(realloc, (void *old, size_t size), (old, size))
WRAP(aligned_alloc, (size_t alignment, size_t size), (alignment, size))
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses)

/* Runs a case, which has to succeed, closes it, and returns the hash of its results. */
static uint64_t run_and_digest(const core_case *which)
{
    trc_error error;
    if (case_run(which, (trc_progress){0}, &error) != TRC_OK)
        fail_msg("%s: %s", which->name, error.message);
    which->close();
    return case_digest();
}

static uint64_t reference_digest(const core_case *which)
{
    case_start(which);
    return run_and_digest(which);
}

TEST(any_number_of_threads_gives_the_same_bytes)
{
    for (int i = 0; i < CASE_COUNT; i++) {
        omp_set_num_threads(1);
        uint64_t alone = reference_digest(cases[i]);
        assert_int_not_equal(alone, 0);
        for (int threads = 2; threads <= 9; threads++) {
            omp_set_num_threads(threads);
            if (reference_digest(cases[i]) != alone)
                fail_msg("%s differs on %d threads", cases[i]->name, threads);
        }
    }
    omp_set_num_threads(2);
}

TEST(any_allocation_may_fail_and_the_next_call_is_sound)
{
    for (int i = 0; i < CASE_COUNT; i++) {
        allocations = 0;
        uint64_t expected = reference_digest(cases[i]);
        int count = allocations, refused = 0;
        for (int which = 1; which <= count; which++) {
            trc_error error = {""};
            case_start(cases[i]);
            allocations = 0;
            failing_allocation = which;
            trc_status status = case_run(cases[i], (trc_progress){0}, &error);
            failing_allocation = 0;
            refused += status != TRC_OK;
            if (status == TRC_OK ? case_digest() != expected
                                 : status != TRC_NO_MEMORY || !strstr(error.message, "memory"))
                fail_msg("%s, without allocation %d: %d %s", cases[i]->name, which, status,
                         error.message);
            if (run_and_digest(cases[i]) != expected)
                fail_msg("%s is wrong after allocation %d failed", cases[i]->name, which);
        }
        assert_at_least(refused, 1);
    }
}

/* A progress callback that aborts once it has been called as often as `context` says. */
static bool count_down(void *context, double fraction)
{
    assert_true(fraction >= 0 && fraction <= 1);
    return --*(int *)context > 0;
}

TEST(work_may_be_aborted_at_any_point_and_the_next_call_is_sound)
{
    for (int i = 0; i < CASE_COUNT; i++) {
        uint64_t expected = reference_digest(cases[i]);
        int reports = 1;
        for (trc_status status = TRC_ABORTED; status == TRC_ABORTED; reports++) {
            int left = reports;
            case_start(cases[i]);
            status = case_run(cases[i], (trc_progress){count_down, &left}, NULL);
            assert_int_equal(status, left > 0 ? TRC_OK : TRC_ABORTED);
            if (run_and_digest(cases[i]) != expected)
                fail_msg("%s is wrong after an abort at report %d", cases[i]->name, reports);
        }
        assert_at_least(reports, 3);
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_number_of_threads_gives_the_same_bytes),
        cmocka_unit_test(any_allocation_may_fail_and_the_next_call_is_sound),
        cmocka_unit_test(work_may_be_aborted_at_any_point_and_the_next_call_is_sound),
    };
    return use_simd_level(argc, argv) ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
