/* How many OpenMP threads Trocar uses, and how they wait. */
#ifndef TRC_BASE_OS_THREADS_H
#define TRC_BASE_OS_THREADS_H

#ifdef __cplusplus
extern "C" {
#endif

/* Returns the number of threads for a parallel loop, each of which passes it to num_threads(). It
 * is OpenMP's default, capped by the container's CPU quota unless OMP_NUM_THREADS is set. */
int trc_thread_count(void);

/* Makes waiting threads sleep rather than spin, for the next second or more, unless the user has
 * set a wait policy. Spinning is fastest on an idle machine. On a busy one, it takes the CPU from
 * the thread that is being waited for, and a frame takes 10 to 30 times as long. */
void trc_stop_spinning(void);

/* Returns how many CPU cores this process can use at once: those it may run on, up to its quota. */
int trc_usable_cores(void);

/* Returns a process's cgroup CPU quota in cores, rounded up, or INT_MAX if it has none.
 * `membership` is a file like /proc/self/cgroup, and `mount` a folder like /sys/fs/cgroup. */
int trc_read_cpu_quota(const char *membership, const char *mount);

#ifdef __cplusplus
}
#endif
#endif
