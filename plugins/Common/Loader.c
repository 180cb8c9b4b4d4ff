/* The small library that ParaView opens in place of each plugin. The real plugin links the
 * libraries of the ParaView that it was built for, and would crash any other version. So this
 * loader, which links none of them, checks the version first. plugins/CMakeLists.txt defines the
 * TRC_ macros. */
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#include <dlfcn.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static bool is_loaded(const char *library)
{
    void *handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
    return handle && dlclose(handle) == 0;
}

/* ParaView's entry point. Returning NULL tells it that the plugin did not load. */
__attribute__((visibility("default"))) void *pv_plugin_instance(void)
{
    if (!is_loaded(TRC_PARAVIEW_LIBRARY)) {
        (void)fprintf(stderr,
                      "%s is built for ParaView %s, and was left out. Build Trocar for this one.\n",
                      TRC_NAME, TRC_PARAVIEW_VERSION);
        return NULL;
    }
    /* The toolbar's host library is ParaView's GUI. Other programs skip it, as Qt loads slowly. */
    Dl_info own;
    if (!is_loaded(TRC_HOST_LIBRARY) || !dladdr(TRC_NAME, &own))
        return NULL;
    char path[PATH_MAX];
    const char *slash = strrchr(own.dli_fname, '/');
    (void)snprintf(path, sizeof path, "%.*s%s", slash ? (int)(slash + 1 - own.dli_fname) : 0,
                   own.dli_fname, TRC_PLUGIN_FILE);
    /* If there are two copies of a plugin, such as an installed one and a new build, only the first
     * is loaded. */
    Dl_info other;
    void *earlier = dlsym(RTLD_DEFAULT, "pv_plugin_instance_" TRC_NAME);
    if (earlier && dladdr(earlier, &other) && strcmp(other.dli_fname, path) != 0)
        return NULL;
    void *plugin = dlopen(path, RTLD_LAZY | RTLD_GLOBAL);
    void *(*instance)(void) = plugin ? (void *(*)(void))dlsym(plugin, "pv_plugin_instance") : NULL;
    if (!instance)
        (void)fprintf(stderr, "%s was left out: %s\n", TRC_NAME, dlerror());
    return instance ? instance() : NULL;
}
