/* The protocol between a pool and a helper, over a socket that is the helper's standard input. The
 * helper first sends one byte, to show that it has started. */
#ifndef TRC_BASE_OS_SUBPROCESS_WIRE_H
#define TRC_BASE_OS_SUBPROCESS_WIRE_H

#include "base/os/subprocess.h"

#include <errno.h>
#include <sys/socket.h>

/* Each request and each reply is a header, followed by `size` bytes. */
typedef struct trc_request_head {
    size_t size;
    double seconds;
} trc_request_head;

typedef struct trc_reply_head {
    size_t size;
    trc_status status;
    trc_error error;
} trc_reply_head;

/* Sends all `size` bytes. Returns false if the other side has closed the socket. */
static inline bool trc_send_all(int socket, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t sent = send(socket, (const char *)bytes + done, size - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return false;
        done += sent > 0 ? (size_t)sent : 0;
    }
    return true;
}

#endif
