#include "base/os/threads.h"

#include <limits.h>
#include <math.h>
#include <omp.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Reads up to two numbers from a file. What is missing, or is a word such as "max", becomes 0. */
static void read_numbers(const char *folder, const char *name, double numbers[2])
{
    char path[PATH_MAX + 32], text[64] = "", *rest = NULL;
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "r");
    if (file) {
        (void)!fgets(text, sizeof text, file);
        (void)fclose(file);
    }
    numbers[0] = (double)strtoll(text, &rest, 10);
    numbers[1] = (double)strtoll(rest, NULL, 10);
}

/* Returns the quota of one cgroup in cores, or infinity. Version 2 of cgroups keeps it in one file,
 * and version 1 in two. */
static double quota_of_group(const char *folder)
{
    double limit[2], period[2];
    read_numbers(folder, "cpu.max", limit);
    if (limit[0] > 0 && limit[1] > 0)
        return limit[0] / limit[1];
    read_numbers(folder, "cpu.cfs_quota_us", limit);
    read_numbers(folder, "cpu.cfs_period_us", period);
    return limit[0] > 0 && period[0] > 0 ? limit[0] / period[0] : INFINITY;
}

int trc_read_cpu_quota(const char *membership, const char *mount)
{
    double quota = INT_MAX;
    char line[PATH_MAX / 2], folder[PATH_MAX];
    FILE *file = fopen(membership, "r");
    while (file && fgets(line, sizeof line, file)) {
        /* A line is "number:controllers:/path". Version 2 lists no controllers. */
        char *controllers = strchr(line, ':'), *path = controllers ? strchr(++controllers, ':') : 0;
        if (!path || (path > controllers && !strstr(controllers, "cpu")))
            continue;
        *path++ = '\0';
        path[strcspn(path, "\n")] = '\0';
        /* The quotas of a group's ancestors apply too, and a container may see only the topmost. */
        for (char *end = path + strlen(path); end; end = strrchr(path, '/')) {
            *end = '\0';
            (void)snprintf(folder, sizeof folder, "%s/%.64s%s", mount, controllers, path);
            quota = fmin(quota, quota_of_group(folder));
        }
    }
    if (file)
        (void)fclose(file);
    return (int)ceil(quota);
}

/* These describe the process, and do not change once they are found. */
static pthread_once_t process_known = PTHREAD_ONCE_INIT;
static int cpu_quota, cores_at_start;
static int user_chose_count, user_chose_waiting;

static void read_process_limits(void)
{
    cpu_quota = trc_read_cpu_quota("/proc/self/cgroup", "/sys/fs/cgroup");
    user_chose_count = getenv("OMP_NUM_THREADS") != NULL;
    user_chose_waiting =
        getenv("OMP_WAIT_POLICY") || getenv("GOMP_SPINCOUNT") || getenv("KMP_BLOCKTIME");
    /* What matters is how many cores OpenMP counted when it loaded. The process may have been
     * pinned to fewer since, but the default thread count still shows that number. */
    cores_at_start = omp_get_num_procs();
    if (!user_chose_count && omp_get_max_threads() > cores_at_start)
        cores_at_start = omp_get_max_threads();
}

int trc_usable_cores(void)
{
    pthread_once(&process_known, read_process_limits);
    int cores = omp_get_num_procs();
    return cores < cpu_quota ? cores : cpu_quota;
}

int trc_thread_count(void)
{
    pthread_once(&process_known, read_process_limits);
    int count = omp_get_max_threads();
    return user_chose_count || count < cpu_quota ? count : cpu_quota;
}

/* GCC's runtime reads OMP_WAIT_POLICY before any of our code runs, and has no call to change it.
 * But its manual promises, under GOMP_SPINCOUNT, to spin only briefly while it has more threads
 * than there are cores. So an extra team that sleeps for a second stops all others from spinning.
 * This is that team's size, or 0 while there is none. */
static atomic_int sleeping_team_size;

static void *sleep_as_team(void *unused)
{
#pragma omp parallel num_threads(atomic_load(&sleeping_team_size))
    sleep(1);
    atomic_store(&sleeping_team_size, 0);
    return unused;
}

/* LLVM's and Intel's runtimes have this call. */
// NOLINTNEXTLINE(readability-redundant-declaration): their header does not make it weak
void kmp_set_blocktime(int milliseconds) __attribute__((weak));

void trc_stop_spinning(void)
{
    /* The extra team has to bring the runtime's count of threads to one more than the cores. The
     * runtime does not count that team's first thread, hence the 2. */
    int working = trc_thread_count(), size = cores_at_start + 2 - working, none = 0;
    if (user_chose_waiting)
        return;
    if (kmp_set_blocktime) {
        kmp_set_blocktime(0);
        return;
    }
    if (size < 2 || !atomic_compare_exchange_strong(&sleeping_team_size, &none, size))
        return;
    /* The team inherits this mask, so it takes none of the program's signals. */
    sigset_t all, previous;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    pthread_t thread;
    if (pthread_create(&thread, NULL, sleep_as_team, NULL) == 0)
        pthread_detach(thread);
    else
        atomic_store(&sleeping_team_size, 0);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
}
