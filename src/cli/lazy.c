/* Loads a shared library when one of its functions is first called. Only lazy_stubs.S uses this. */

#include <dlfcn.h>
#include <errno.h>

#include "cli/report.h"
#include "cli/signals.h"

struct lazy_function {
    _Atomic(void *) address;
    const char *library; /* such as "libzstd.so.1" */
    const char *name;
};

/* Sets the function's address, and returns it. Several threads may do so at once. If the library
 * cannot be loaded, the command ends as after a failure of the system. */
void *lazy_find(struct lazy_function *function);

/* The function is looked up as at the start of a program, so that LD_PRELOAD can replace it. */
void *lazy_find(struct lazy_function *function) {
    const int callers_errno = errno;
    void *library = dlopen(function->library, RTLD_LAZY | RTLD_GLOBAL);
    void *address = library != NULL ? dlsym(RTLD_DEFAULT, function->name) : NULL;
    if (address == NULL) {
        spg_error error;
        error_set(&error, SPG_SYSTEM, "cannot load %s: %s", function->library, dlerror());
        signals_exit(report_error(&error));
    }
    function->address = address;
    errno = callers_errno;
    return address;
}
