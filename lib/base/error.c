/* Filling the caller's struct rp_error. */
#include <errno.h>
#include <stdarg.h>

#include "base.h"

void rp_error_set(struct rp_error *err, enum rp_error_code code, const char *format, ...)
{
	va_list args;

	err->code = code;
	err->remedy = RP_REMEDY_NONE;
	err->errnum = code == RP_ERROR_SYSTEM ? errno : 0;
	va_start(args, format);
	vsnprintf(err->message, sizeof(err->message), format, args);
	va_end(args);
}

void rp_error_append(struct rp_error *err, const char *format, ...)
{
	const size_t used = strlen(err->message);
	va_list args;

	va_start(args, format);
	vsnprintf(err->message + used, sizeof(err->message) - used, format, args);
	va_end(args);
}

void rp_error_set_errno(struct rp_error *err, const char *subject)
{
	rp_error_set(err, RP_ERROR_SYSTEM, "%s: %s", subject, strerror(errno));
}

void rp_error_set_memory(struct rp_error *err)
{
	errno = ENOMEM;
	rp_error_set(err, RP_ERROR_SYSTEM, "out of memory");
}

bool rp_error_is_final(const struct rp_error *err)
{
	return err->code != RP_ERROR_SYSTEM || err->errnum == ENOENT || err->errnum == EACCES ||
	       err->errnum == EPERM || err->errnum == EISDIR;
}
