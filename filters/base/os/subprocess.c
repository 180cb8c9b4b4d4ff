/* The caller's side of subprocess.h. */
#include "base/os/subprocess_wire.h"
#include "base/os/threads.h"

#include <fcntl.h>
#include <omp.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

enum { MOST_HELPERS = 16, POLL_MILLISECONDS = 20, SOCKET_BYTES = 1 << 20 };
/* About how long a helper takes to start, and the wall time that a call gets for a slow disk. */
static const double START_SECONDS = 0.02, SLOW_DISK_SECONDS = 60;

typedef struct helper {
    pid_t process; /* 0 if it is not running */
    int socket;
    bool started; /* its first byte has arrived */
    /* The remaining fields describe the call in progress. `call` is NULL while the helper is
     * idle. */
    trc_subprocess_call *call;
    double deadline;
    trc_reply_head head;
    size_t received; /* bytes so far, counting the header and then the reply */
} helper;

struct trc_subprocess_pool {
    pid_t owner;
    helper helpers[MOST_HELPERS];
    char program[];
};

trc_status trc_subprocess_pool_create(const char *program, trc_subprocess_pool **pool,
                                      trc_error *error)
{
    size_t size = strlen(program) + 1;
    *pool = calloc(1, sizeof **pool + size);
    if (!*pool)
        return trc_fail(error, TRC_NO_MEMORY, "Not enough memory. Close other data.");
    memcpy((*pool)->program, program, size);
    (*pool)->owner = getpid();
    return TRC_OK;
}

static void stop(const trc_subprocess_pool *pool, helper *h)
{
    if (!h->process)
        return;
    close(h->socket);
    /* After a fork, the helpers still belong to the parent, so the child must not kill them. */
    if (pool->owner == getpid() && kill(h->process, SIGKILL) == 0)
        while (waitpid(h->process, NULL, 0) < 0 && errno == EINTR)
            continue;
    *h = (helper){0};
}

static trc_status fail_to_start(const trc_subprocess_pool *pool, const char *cause,
                                trc_error *error)
{
    return trc_fail(error, TRC_INVALID, "The helper program \"%.200s\" did not start: %s.",
                    pool->program, cause);
}

static trc_status start(trc_subprocess_pool *pool, helper *h, trc_error *error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return fail_to_start(pool, strerror(errno), error);
    (void)setsockopt(ends[1], SOL_SOCKET, SO_SNDBUF, &(int){SOCKET_BYTES}, sizeof(int));
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
    pid_t process = 0;
    int failure = posix_spawn(&process, pool->program, &files, NULL,
                              (char *[]){pool->program, NULL}, environ);
    posix_spawn_file_actions_destroy(&files);
    close(ends[1]);
    if (failure) {
        close(ends[0]);
        return fail_to_start(pool, strerror(failure), error);
    }
    *h = (helper){.process = process, .socket = ends[0]};
    return TRC_OK;
}

static void send_request(helper *h, trc_subprocess_call *call)
{
    h->call = call;
    h->received = 0;
    h->deadline = omp_get_wtime() + SLOW_DISK_SECONDS + 10 * call->seconds;
    /* A failure to send is ignored here. It shows when the reply is awaited. */
    trc_request_head head = {call->request_size, call->seconds};
    if (trc_send_all(h->socket, &head, sizeof head))
        trc_send_all(h->socket, call->request, call->request_size);
}

/* Finds memory for the reply whose header has arrived. Returns false if the reply has the wrong
 * size, or memory runs out. */
static bool prepare_reply(const helper *h)
{
    trc_subprocess_call *call = h->call;
    if (call->reply)
        return h->head.size == (h->head.status == TRC_OK ? call->reply_size : 0);
    call->reply_size = h->head.size;
    return !h->head.size || (call->reply = malloc(h->head.size));
}

/* Reads what has arrived, without blocking: the helper's first byte, then a header, then the reply.
 * Returns false if the helper has died, or its reply cannot be accepted. */
static bool receive_some(helper *h)
{
    const size_t head = sizeof h->head;
    bool in_head = h->received < head;
    char greeting = 0;
    void *target = !h->started ? &greeting
                   : in_head   ? (char *)&h->head + h->received
                               : (char *)h->call->reply + (h->received - head);
    size_t wanted = !h->started ? 1 : head + (in_head ? 0 : h->head.size) - h->received;
    ssize_t got = recv(h->socket, target, wanted, MSG_DONTWAIT);
    if (got <= 0)
        return got < 0 && (errno == EINTR || errno == EAGAIN);
    h->received += h->started ? (size_t)got : 0;
    h->started = true;
    if (h->received == head && !prepare_reply(h))
        return false;
    if (h->received >= head && h->received - head == h->head.size) {
        h->call->answered = true;
        h->call->status = h->head.status;
        h->call->error = h->head.error;
        h->call = NULL;
    }
    return true;
}

/* Waits briefly for replies, and kills helpers that have failed or timed out. `busy` gets the
 * number that are still working. */
static trc_status collect(trc_subprocess_pool *pool, int *busy, trc_error *error)
{
    struct pollfd sockets[MOST_HELPERS];
    for (int i = 0; i < MOST_HELPERS; i++)
        sockets[i] =
            (struct pollfd){pool->helpers[i].call ? pool->helpers[i].socket : -1, POLLIN, 0};
    (void)poll(sockets, MOST_HELPERS, POLL_MILLISECONDS);
    *busy = 0;
    for (int i = 0; i < MOST_HELPERS; i++) {
        helper *h = &pool->helpers[i];
        if (h->call && (sockets[i].revents ? !receive_some(h) : omp_get_wtime() > h->deadline)) {
            if (!h->started)
                return fail_to_start(pool, "a library may be missing", error);
            stop(pool, h);
        }
        *busy += h->call != NULL;
    }
    return TRC_OK;
}

/* Returns whether the remaining calls, at the rate so far, would take over twice as long as
 * starting another helper. */
static bool worth_another_helper(size_t begun, size_t count, double seconds)
{
    return seconds > START_SECONDS &&
           seconds * (double)(count - begun) > 2 * START_SECONDS * (double)begun;
}

static trc_status run(trc_subprocess_pool *pool, trc_subprocess_call *calls, size_t count,
                      trc_progress progress, trc_error *error)
{
    int most = trc_thread_count() < MOST_HELPERS ? trc_thread_count() : MOST_HELPERS, busy = 0;
    double began = omp_get_wtime();
    for (size_t next = 0; next < count || busy;) {
        for (helper *h = pool->helpers; h < pool->helpers + most && next < count; h++) {
            if (!h->process &&
                (h == pool->helpers || worth_another_helper(next, count, omp_get_wtime() - began)))
                TRC_TRY(start(pool, h, error));
            if (h->process && !h->call)
                send_request(h, &calls[next++]);
        }
        TRC_TRY(collect(pool, &busy, error));
        if (progress.report &&
            !progress.report(progress.context, (double)(next - busy) / (double)count))
            return trc_fail(error, TRC_ABORTED, "Aborted.");
    }
    return TRC_OK;
}

trc_status trc_subprocess_run(trc_subprocess_pool *pool, trc_subprocess_call *calls, size_t count,
                              trc_progress progress, trc_error *error)
{
    for (size_t i = 0; i < count; i++) {
        calls[i].answered = false;
        calls[i].status = trc_fail(&calls[i].error, TRC_INVALID, "It is damaged. Copy it again.");
    }
    /* Drop the helpers that were inherited through a fork, or have been killed from outside. An
     * idle helper sends nothing, so a readable socket means that it has died. */
    for (helper *h = pool->helpers; h < pool->helpers + MOST_HELPERS; h++)
        if (h->process &&
            (pool->owner != getpid() || poll(&(struct pollfd){h->socket, POLLIN, 0}, 1, 0) != 0))
            stop(pool, h);
    pool->owner = getpid();
    trc_status status = run(pool, calls, count, progress, error);
    for (helper *h = pool->helpers; h < pool->helpers + MOST_HELPERS; h++)
        if (h->call)
            stop(pool, h);
    return status;
}

void trc_subprocess_pool_destroy(trc_subprocess_pool *pool)
{
    for (int i = 0; pool && i < MOST_HELPERS; i++)
        stop(pool, &pool->helpers[i]);
    free(pool);
}
