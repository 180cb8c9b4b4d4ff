/* The helper's side of subprocess.h. */
#include "base/os/subprocess_wire.h"

#include <math.h>
#include <signal.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

void trc_subprocess_begin(void)
{
    /* Exiting at once avoids a core dump, which would contain patient data. SIGPROF is the time
     * limit. */
    static const int fatal_signals[] = {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGPROF};
    for (size_t i = 0; i < sizeof fatal_signals / sizeof *fatal_signals; i++)
        (void)signal(fatal_signals[i], _exit);
    /* Close the files and sockets inherited from the parent, which would otherwise stay open for as
     * long as the helper lives. */
    for (int file = STDERR_FILENO + 1; file < 1024; file++)
        close(file);
    trc_send_all(STDIN_FILENO, "", 1);
}

static bool receive_all(void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t got = recv(STDIN_FILENO, (char *)bytes + done, size - done, 0);
        if (got == 0 || (got < 0 && errno != EINTR))
            return false;
        done += got > 0 ? (size_t)got : 0;
    }
    return true;
}

/* Raises SIGPROF after `seconds` of CPU time. Zero cancels the timer. */
static void set_deadline(double seconds)
{
    struct itimerval timer = {.it_value = {(time_t)seconds, (suseconds_t)(fmod(seconds, 1) * 1e6)}};
    setitimer(ITIMER_PROF, &timer, NULL);
}

bool trc_subprocess_receive(trc_list *request)
{
    trc_request_head head;
    if (!receive_all(&head, sizeof head) || !trc_list_reserve(request, head.size + 1, 1))
        return false;
    request->count = head.size;
    set_deadline(head.seconds);
    return receive_all(request->items, head.size);
}

void trc_subprocess_reply(trc_status status, const trc_error *error, const void *bytes, size_t size)
{
    set_deadline(0);
    trc_reply_head head;
    memset(&head, 0, sizeof head);
    head.size = size;
    head.status = status;
    if (status != TRC_OK)
        trc_fail(&head.error, status, "%s", error->message);
    if (trc_send_all(STDIN_FILENO, &head, sizeof head))
        trc_send_all(STDIN_FILENO, bytes, size);
}
