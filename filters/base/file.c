#include "base/file.h"

#include <errno.h>
#include <limits.h>
#include <locale.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static trc_status refuse(const char *path, const char *cause, trc_error *error)
{
    return trc_fail(error, TRC_INVALID, "Cannot write \"%.150s\": %s.", path, cause);
}

trc_status trc_write_whole(const char *path,
                           trc_status (*write)(FILE *file, const void *context, trc_error *error),
                           const void *context, trc_error *error)
{
    char real[PATH_MAX], draft[PATH_MAX + 32];
    struct stat old;
    bool exists = realpath(path, real) && stat(real, &old) == 0;
    if (exists && (!S_ISREG(old.st_mode) || access(real, W_OK) != 0))
        return refuse(path, "it is read-only, or not a file", error);
    const char *target = exists ? real : path;
    (void)snprintf(draft, sizeof draft, "%s.%d.part", target, (int)getpid());
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    FILE *file = plain ? fopen(draft, "wx") : NULL;
    trc_status status = file ? TRC_OK : refuse(path, strerror(errno), error);
    if (file) {
        locale_t usual = uselocale(plain);
        status = write(file, context, error);
        uselocale(usual);
        bool sound = fflush(file) == 0 && !ferror(file) && fsync(fileno(file)) == 0;
        if (exists)
            (void)fchmod(fileno(file), old.st_mode);
        sound &= fclose(file) == 0;
        if (status == TRC_OK && (!sound || rename(draft, target) != 0))
            status = refuse(path, strerror(errno), error);
        if (status != TRC_OK)
            (void)remove(draft);
    }
    if (plain)
        freelocale(plain);
    return status;
}
