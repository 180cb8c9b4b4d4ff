/* How many threads the cores use, and how those wait. */
#ifndef TRC_BASE_OS_THREADS_H
#define TRC_BASE_OS_THREADS_H

#ifdef __cplusplus
extern "C" {
#endif

/* The size of an OpenMP team; every parallel loop passes it to num_threads(). It is OpenMP's own
 * choice, held to the container's CPU quota unless OMP_NUM_THREADS is set. */
int trc_thread_count(void);

/* Makes waiting threads sleep for the next second or more, unless the user has chosen how they
 * wait. By default they spin, which is quickest on a quiet machine. On a busy one it keeps the
 * thread that they wait for from its core, and a frame takes 10 to 30 times as long. */
void trc_stop_spinning(void);

/* The cores that this process may use at once: those it may run on, up to its CPU quota. */
int trc_usable_cores(void);

/* The CPU quota of a process, in cores and rounded up; INT_MAX if it has none. `membership` is a
 * file like /proc/self/cgroup, and `mount` a folder like /sys/fs/cgroup. */
int trc_read_cpu_quota(const char *membership, const char *mount);

#ifdef __cplusplus
}
#endif
#endif
