/* Runs work in subprocesses, to contain libraries that crash or hang on a damaged file. Each
 * subprocess is a *helper*: it is started once and then reused, and answers each request of bytes
 * with a reply of bytes. */
#ifndef TRC_BASE_OS_SUBPROCESS_H
#define TRC_BASE_OS_SUBPROCESS_H

#include "base/list.h"
#include "base/parallel.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The helpers that run one program. Only one thread at a time may use a pool. */
typedef struct trc_subprocess_pool trc_subprocess_pool;

/* One request and its outcome. The caller sets the first five fields. */
typedef struct trc_subprocess_call {
    const void *request;
    size_t request_size;
    /* The limit on the helper's CPU time. Waiting for a slow disk does not count towards it; the
     * limit on wall time is ten times as long, plus a minute. */
    double seconds;
    /* Memory for the reply, which must then have exactly `reply_size` bytes. If `reply` is NULL, a
     * reply of any size is allocated and both fields are set; the caller has to free() it. */
    void *reply;
    size_t reply_size;

    bool answered; /* false if the helper crashed, ran out of time, or replied with another size */
    trc_status status;
    trc_error error;
} trc_subprocess_call;

/* Creates a pool for the executable at `program`, and copies that path. No helper starts until the
 * first call. */
trc_status trc_subprocess_pool_create(const char *program, trc_subprocess_pool **pool,
                                      trc_error *error);

/* Makes the calls in parallel, with at most one helper for each thread. It fails only if a helper
 * cannot be started or the user aborts. The outcome of each call is in its own `status`. */
trc_status trc_subprocess_run(trc_subprocess_pool *pool, trc_subprocess_call *calls, size_t count,
                              trc_progress progress, trc_error *error);

/* Kills the helpers and frees the pool. Accepts NULL. */
void trc_subprocess_pool_destroy(trc_subprocess_pool *pool);

/* The rest is for the helper program. It calls this once at its start, and then receives and
 * replies in turn. */
void trc_subprocess_begin(void);

/* Waits for a request, and starts its time limit. Returns false when the helper should exit. */
bool trc_subprocess_receive(trc_list *request);

/* Answers the last request. `error` is read only if `status` is a failure. */
void trc_subprocess_reply(trc_status status, const trc_error *error, const void *bytes,
                          size_t size);

#ifdef __cplusplus
}
#endif
#endif
