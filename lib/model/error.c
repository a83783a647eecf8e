/* The error domain. */
#include <ctfconv/error.h>

GQuark ctfconv_error_quark(void)
{
    return g_quark_from_static_string("ctfconv-error");
}
