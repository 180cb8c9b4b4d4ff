/* Runs work in a helper program, for libraries that crash or hang on a damaged file. A helper is
 * started once and then reused. It gets requests as bytes, and answers each with bytes. */
#ifndef TRC_BASE_OS_SUBPROCESS_H
#define TRC_BASE_OS_SUBPROCESS_H

#include "base/list.h"
#include "base/parallel.h"

#ifdef __cplusplus
extern "C" {
#endif

/* One thread at a time may use a pool. */
typedef struct trc_subprocess_pool trc_subprocess_pool;

typedef struct trc_call {
    const void *request;
    size_t request_size;
    /* The helper's processor time. A slow disk does not count, and gets a minute more. */
    double seconds;
    /* Where the reply goes if it has exactly this size. If NULL, a reply of any size is allocated,
     * and the caller has to free() it. */
    void *reply;
    size_t reply_size;

    bool answered; /* false if the helper crashed, ran out of time, or replied with another size */
    trc_status status;
    trc_error error;
} trc_call;

/* Copies the path. No helper starts until there is a call. */
trc_status trc_subprocess_pool_create(const char *program, trc_subprocess_pool **pool,
                                      trc_error *error);

/* Makes the calls, in up to a helper for each thread. It fails only if no helper can be started or
 * the user aborts; what goes wrong with a call is in that call. */
trc_status trc_subprocess_run(trc_subprocess_pool *pool, trc_call *calls, size_t count,
                              trc_progress progress, trc_error *error);

/* Ends the helpers. Accepts NULL. */
void trc_subprocess_pool_destroy(trc_subprocess_pool *pool);

/* The helper's side. It calls the first once, and then the others in turn until the second is
 * false. */
void trc_subprocess_begin(void);
bool trc_subprocess_receive(trc_list *request);
void trc_subprocess_reply(trc_status status, const trc_error *error, const void *bytes,
                          size_t size);

#ifdef __cplusplus
}
#endif
#endif
