/* How every core reports failure: a status to test and a message to show. */
#ifndef TRC_BASE_STATUS_H
#define TRC_BASE_STATUS_H

#ifdef __cplusplus
extern "C" {
#endif

typedef enum trc_status {
    TRC_OK,
    TRC_INVALID,   /* an argument makes no sense */
    TRC_TOO_LARGE, /* past a stated limit */
    TRC_NO_MEMORY,
    TRC_ABORTED /* the progress callback asked to stop */
} trc_status;

/* A message for the user that names the cause and the remedy. Functions write it only on failure,
 * and accept NULL in its place. */
typedef struct trc_error {
    char message[512];
} trc_error;

/* Formats a message into `error` and returns `status`. */
trc_status trc_fail(trc_error *error, trc_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Evaluates `call`. If it fails, returns its status from the calling function. */
#define TRC_TRY(call)                                                                              \
    do {                                                                                           \
        trc_status tried = (call);                                                                 \
        if (tried != TRC_OK)                                                                       \
            return tried;                                                                          \
    } while (0)

#ifdef __cplusplus
}
#endif
#endif
