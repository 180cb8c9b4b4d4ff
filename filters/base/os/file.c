#include "base/os/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <locale.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static trc_status fail_to_write(const char *path, const char *cause, trc_error *error)
{
    return trc_fail(error, TRC_INVALID, "Cannot write \"%.150s\": %s.", path, cause);
}

trc_status trc_replace_file(const char *path,
                            trc_status (*write)(const char *draft, const void *context,
                                                trc_error *error),
                            const void *context, trc_error *error)
{
    char resolved[PATH_MAX], draft[PATH_MAX + 64];
    struct stat old;
    bool exists = realpath(path, resolved) && stat(resolved, &old) == 0;
    if (exists && (!S_ISREG(old.st_mode) || access(resolved, W_OK) != 0))
        return fail_to_write(path, "it is read-only, or not a file", error);
    const char *target = exists ? resolved : path;
    const char *extension = strrchr(path, '.');
    (void)snprintf(draft, sizeof draft, "%s.%d.part%.8s", target, (int)getpid(),
                   extension && !strchr(extension, '/') ? extension : "");
    int file = open(draft, O_WRONLY | O_CREAT | O_EXCL, exists ? 0600 : 0666);
    if (file < 0)
        return fail_to_write(path, strerror(errno), error);
    trc_status status = write(draft, context, error);
    if (exists)
        (void)fchmod(file, old.st_mode);
    if (status == TRC_OK && (fsync(file) != 0 || rename(draft, target) != 0))
        status = fail_to_write(path, strerror(errno), error);
    close(file);
    if (status != TRC_OK)
        (void)remove(draft);
    return status;
}

typedef struct stream_job {
    const char *path;
    trc_status (*write)(FILE *file, const void *context, trc_error *error);
    const void *context;
} stream_job;

static trc_status write_stream(const char *draft, const void *context, trc_error *error)
{
    const stream_job *job = context;
    locale_t c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    FILE *file = c_locale ? fopen(draft, "w") : NULL;
    trc_status status = file ? TRC_OK : fail_to_write(job->path, strerror(errno), error);
    if (file) {
        locale_t previous_locale = uselocale(c_locale);
        status = job->write(file, job->context, error);
        uselocale(previous_locale);
        bool no_error = !ferror(file);
        if ((fclose(file) != 0 || !no_error) && status == TRC_OK)
            status = fail_to_write(job->path, strerror(errno), error);
    }
    if (c_locale)
        freelocale(c_locale);
    return status;
}

trc_status trc_write_atomically(const char *path,
                                trc_status (*write)(FILE *file, const void *context,
                                                    trc_error *error),
                                const void *context, trc_error *error)
{
    return trc_replace_file(path, write_stream, &(stream_job){path, write, context}, error);
}

typedef struct contents {
    const void *bytes;
    size_t size;
} contents;

/* trc_write_atomically() checks the stream for errors. */
static trc_status write_contents(FILE *file, const void *context, trc_error *error)
{
    const contents *all = context;
    (void)error;
    (void)fwrite(all->bytes, 1, all->size, file);
    return TRC_OK;
}

trc_status trc_write_bytes_atomically(const char *path, const void *bytes, size_t size,
                                      trc_error *error)
{
    return trc_write_atomically(path, write_contents, &(contents){bytes, size}, error);
}
