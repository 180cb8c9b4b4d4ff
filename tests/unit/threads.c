/* Reading a container's CPU quota, from mock cgroup folders. */
#include "base/os/threads.h"
#include "unit/unit.h"

#include <limits.h>
#include <stdio.h>

/* Runs the shell command `files` in a new folder, and returns the quota found there. The folder
 * stands for /sys/fs/cgroup, and its file `member` for /proc/self/cgroup. */
static int quota_with(const char *files)
{
    char folder[] = "/tmp/trocar-cgroup-XXXXXX", text[1024];
    assert_non_null(mkdtemp(folder));
    (void)snprintf(text, sizeof text, "cd %s && %s", folder, files);
    assert_int_equal(system(text), 0); // NOLINT(cert-env33-c)
    (void)snprintf(text, sizeof text, "%s/member", folder);
    int quota = trc_read_cpu_quota(text, folder);
    (void)snprintf(text, sizeof text, "rm -r %s", folder);
    assert_int_equal(system(text), 0); // NOLINT(cert-env33-c)
    return quota;
}

TEST(the_tightest_ancestor_sets_the_quota)
{
    assert_int_equal(quota_with("echo 0::/a/b >member && mkdir -p a/b && echo max 100000 "
                                ">a/b/cpu.max && echo 250000 100000 >a/cpu.max"),
                     3);
}

TEST(a_container_may_see_only_its_own_group)
{
    assert_int_equal(quota_with("printf '5:memory:/x\\n4:cpu,cpuacct:/docker/x\\n' >member && "
                                "mkdir cpu,cpuacct && cd cpu,cpuacct && echo 50000 "
                                ">cpu.cfs_quota_us && echo 100000 >cpu.cfs_period_us"),
                     1);
}

TEST(no_limit_is_no_quota)
{
    assert_int_equal(quota_with("true"), INT_MAX);
    assert_int_equal(quota_with("echo 1:cpu:/ >member && mkdir cpu && echo -1 "
                                ">cpu/cpu.cfs_quota_us && echo 100000 >cpu/cpu.cfs_period_us"),
                     INT_MAX);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tightest_ancestor_sets_the_quota),
        cmocka_unit_test(a_container_may_see_only_its_own_group),
        cmocka_unit_test(no_limit_is_no_quota),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
