/* Errors, the list of misuses, and the functions through which tests steer the stand-in. */
#include "standin.h"

#include <stdarg.h>

atomic_int open_connections, live_functions;
int demo_port;
char snc_user[32], snc_password[32], last_logon[2048];

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Buffer misuses;

RFC_RC fail(RFC_ERROR_INFO *error, RFC_RC code, const char *key, const char *message) {
	memset(error, 0, sizeof *error);
	put(error->key, 128, key);
	put(error->message, 512, message);
	return error->code = code;
}

RFC_RC succeed(RFC_ERROR_INFO *error) { return error->code = RFC_OK; }

RFC_RC misuse(RFC_ERROR_INFO *error, const char *format, ...) {
	char message[400];
	va_list args;
	va_start(args, format);
	vsnprintf(message, sizeof message, format, args);
	va_end(args);
	pthread_mutex_lock(&lock);
	addf(&misuses, "%s\n", message);
	pthread_mutex_unlock(&lock);
	return fail(error, RFC_INVALID_PARAMETER, "RFC_INVALID_PARAMETER", message);
}

/* Names the demo system's port, and the logon for which single sign-on stands. */
void standin_serve(int port, const char *user, const char *password) {
	demo_port = port;
	snprintf(snc_user, sizeof snc_user, "%s", user);
	snprintf(snc_password, sizeof snc_password, "%s", password);
}

const char *standin_last_logon(void) { return last_logon; }

/* Returns a line for each misuse since the last report, and for the handles that are still open. */
const char *standin_report(void) {
	static Buffer report;
	pthread_mutex_lock(&lock);
	report.length = 0;
	addf(&report, "%s", misuses.length ? misuses.data : "");
	misuses.length = 0;
	if (open_connections) addf(&report, "leaked connections: %d\n", open_connections);
	if (live_functions) addf(&report, "leaked functions: %d\n", live_functions);
	pthread_mutex_unlock(&lock);
	return report.data;
}

#define SIZE(type) {#type, sizeof(type)}
#define AT(type, member) {#type "." #member, offsetof(type, member)}
#define IS(name) {#name, name}

/* Returns a size, an offset or a constant by its name, or -1. */
int standin_layout(const char *name) {
	static const struct {
		const char *name;
		int value;
	} layout[] = {
		SIZE(RFC_ERROR_INFO), AT(RFC_ERROR_INFO, code), AT(RFC_ERROR_INFO, key), AT(RFC_ERROR_INFO, message),
		AT(RFC_ERROR_INFO, abapMsgClass), AT(RFC_ERROR_INFO, abapMsgNumber),
		SIZE(RFC_CONNECTION_PARAMETER), AT(RFC_CONNECTION_PARAMETER, value),
		SIZE(RFC_PARAMETER_DESC), AT(RFC_PARAMETER_DESC, type), AT(RFC_PARAMETER_DESC, direction),
		AT(RFC_PARAMETER_DESC, ucLength), AT(RFC_PARAMETER_DESC, typeDescHandle), AT(RFC_PARAMETER_DESC, optional),
		SIZE(RFC_FIELD_DESC), AT(RFC_FIELD_DESC, type), AT(RFC_FIELD_DESC, ucLength),
		SIZE(RFC_ATTRIBUTES), AT(RFC_ATTRIBUTES, user),
		IS(RFC_ABAP_MESSAGE), IS(RFC_CLOSED), IS(RFC_CANCELED), IS(RFC_INVALID_HANDLE), IS(RFC_BUFFER_TOO_SMALL),
		IS(RFC_ABAP_CLASS_EXCEPTION), IS(RFC_AUTHORIZATION_FAILURE), IS(RFCTYPE_UTCLONG),
	};
	for (size_t i = 0; i < sizeof layout / sizeof *layout; i++)
		if (!strcmp(layout[i].name, name)) return layout[i].value;
	return -1;
}
