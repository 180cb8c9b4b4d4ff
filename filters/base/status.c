#include "base/status.h"

#include <stdarg.h>
#include <stdio.h>

trc_status trc_fail(trc_error *error, trc_status status, const char *format, ...)
{
    if (error) {
        va_list arguments;
        va_start(arguments, format);
        (void)vsnprintf(error->message, sizeof error->message, format, arguments);
        va_end(arguments);
    }
    return status;
}
