/* Helper subprocesses that answer, fail, crash and hang. The test program is its own helper. */
#include "base/os/subprocess.h"
#include "unit/unit.h"

#include <signal.h>
#include <unistd.h>

static const char *program;

/* The helper's main loop. A request is a command, or else a text to echo. */
static void serve(void)
{
    trc_subprocess_begin();
    trc_list request = {0};
    while (trc_subprocess_receive(&request)) {
        const char *command = request.items;
        trc_error error = {"Refused."};
        pid_t own = getpid();
        if (strcmp(command, "crash") == 0)
            (void)raise(SIGKILL);
        for (volatile bool spins = strcmp(command, "spin") == 0; spins;)
            continue;
        while (strcmp(command, "sleep") == 0)
            pause();
        if (strcmp(command, "who") == 0)
            trc_subprocess_reply(TRC_OK, &error, &own, sizeof own);
        else if (strcmp(command, "fail") == 0)
            trc_subprocess_reply(TRC_INVALID, &error, NULL, 0);
        else
            trc_subprocess_reply(TRC_OK, &error, command, request.count);
    }
    trc_list_free(&request);
}

static trc_subprocess_call make_call(const char *text, double seconds)
{
    return (trc_subprocess_call){
        .request = text, .request_size = strlen(text) + 1, .seconds = seconds};
}

static trc_subprocess_pool *open_pool(void)
{
    trc_subprocess_pool *pool = NULL;
    assert_int_equal(trc_subprocess_pool_create(program, &pool, NULL), TRC_OK);
    return pool;
}

/* Returns the process ID of the helper that answers. */
static pid_t ask_who(trc_subprocess_pool *pool)
{
    pid_t found = 0;
    trc_subprocess_call call = make_call("who", 10);
    call.reply = &found, call.reply_size = sizeof found;
    assert_int_equal(trc_subprocess_run(pool, &call, 1, (trc_progress){0}, NULL), TRC_OK);
    assert_true(call.answered && found != getpid());
    return found;
}

TEST(a_helper_is_started_once_and_ends_with_its_pool)
{
    trc_subprocess_pool *pool = open_pool();
    pid_t first = ask_who(pool);
    assert_int_equal(ask_who(pool), first);
    trc_subprocess_pool_destroy(pool);
    assert_int_equal(kill(first, 0), -1);
}

TEST(a_crash_or_a_hang_costs_only_its_own_call)
{
    static char large[3 << 20];
    memset(large, 'x', sizeof large - 1);
    trc_subprocess_call calls[] = {make_call("a", 10),    make_call("crash", 10),
                                   make_call(large, 10),  make_call("spin", 0.2),
                                   make_call("fail", 10), make_call("b", 10)};
    trc_subprocess_pool *pool = open_pool();
    assert_int_equal(trc_subprocess_run(pool, calls, 6, (trc_progress){0}, NULL), TRC_OK);
    for (int i = 0; i < 6; i++) {
        assert_int_equal(calls[i].answered, i != 1 && i != 3);
        assert_int_equal(calls[i].status, i == 1 || i == 3 || i == 4 ? TRC_INVALID : TRC_OK);
        if (calls[i].answered && i != 4)
            assert_string_equal(calls[i].reply, calls[i].request);
        free(calls[i].reply);
    }
    assert_string_equal(calls[4].error.message, "Refused.");
    trc_subprocess_pool_destroy(pool);
}

static bool give_up_soon(void *reports, __attribute__((unused)) double fraction)
{
    return ++*(int *)reports < 3;
}

TEST(an_abort_ends_a_call_that_waits_for_ever)
{
    trc_subprocess_pool *pool = open_pool();
    trc_subprocess_call call = make_call("sleep", 1e4);
    int reports = 0;
    assert_int_equal(
        trc_subprocess_run(pool, &call, 1, (trc_progress){give_up_soon, &reports}, NULL),
        TRC_ABORTED);
    ask_who(pool);
    trc_subprocess_pool_destroy(pool);
}

TEST(a_missing_program_is_an_error)
{
    trc_subprocess_pool *pool = NULL;
    trc_subprocess_call call = make_call("a", 10);
    trc_error error;
    assert_int_equal(trc_subprocess_pool_create("/no/such/helper", &pool, NULL), TRC_OK);
    assert_int_equal(trc_subprocess_run(pool, &call, 1, (trc_progress){0}, &error), TRC_INVALID);
    assert_non_null(strstr(error.message, "/no/such/helper"));
    trc_subprocess_pool_destroy(pool);
}

int main(int argc, char **argv)
{
    if (argc < 2) /* the test is run with an argument, and a helper without */
        return serve(), 0;
    program = argv[0];
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_helper_is_started_once_and_ends_with_its_pool),
        cmocka_unit_test(a_crash_or_a_hang_costs_only_its_own_call),
        cmocka_unit_test(an_abort_ends_a_call_that_waits_for_ever),
        cmocka_unit_test(a_missing_program_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
