/* The library's connections, each of which is a session of the demo system. */
#include "standin.h"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

static atomic_bool has_trace_dir;

typedef struct {
	Buffer all;
	int status; /* 0 if there was no answer */
	char *body;
	size_t length;
} Answer;

/* Lets RfcCancel end the wait for a socket, and reports whether to go on. */
static bool wait_for(Connection *c, int socket) {
	if (!c) return true;
	pthread_mutex_lock(&c->lock);
	c->socket = socket;
	bool go_on = !c->cancelled;
	pthread_mutex_unlock(&c->lock);
	return go_on;
}

/* Sends a request, which it frees. Its head lacks the last headers. */
static Answer exchange(Connection *c, Buffer *head, Buffer *body) {
	Answer a = {0};
	addf(head, "Content-Length: %zu\r\n\r\n", body ? body->length : 0);
	if (body) add(head, body->data, body->length), free(body->data);
	struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(demo_port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
	int s = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
	if (!connect(s, (struct sockaddr *)&address, sizeof address) && wait_for(c, s) &&
		send(s, head->data, head->length, MSG_NOSIGNAL) == (ssize_t)head->length) {
		char chunk[1 << 15];
		for (ssize_t n; (n = read(s, chunk, sizeof chunk)) > 0;) add(&a.all, chunk, n);
	}
	wait_for(c, -1);
	close(s);
	free(head->data);
	if (a.all.data && (a.body = strstr(a.all.data, "\r\n\r\n"))) {
		a.status = atoi(a.all.data + strlen("HTTP/1.0"));
		a.body += 4;
		a.length = a.all.data + a.all.length - a.body;
	}
	return a;
}

static RFC_RC refusal(const Answer *a, RFC_ERROR_INFO *error) {
	if (a->status == 401) return fail(error, RFC_LOGON_FAILURE, "RFC_LOGON_FAILURE", "Name or password is incorrect (repeat logon)");
	return fail(error, RFC_COMMUNICATION_FAILURE, "RFC_COMMUNICATION_FAILURE", "\nLOCATION    CPIC (TCP/IP)\nERROR       connection to partner broken\n");
}

static bool is_envelope(const Answer *a) {
	static const char end[] = "</SOAP-ENV:Envelope>";
	return a->length >= strlen(end) && !strcmp(a->body + a->length - strlen(end), end);
}

RFC_RC RfcSetTraceDir(const SAP_UC *path, RFC_ERROR_INFO *error) {
	has_trace_dir = *path;
	return succeed(error);
}

enum { ASHOST, SYSNR, MSHOST, MSSERV, SYSID, GROUP, SAPROUTER, CLIENT, USER, PASSWD, LANG,
	SNC_MODE, SNC_PARTNERNAME, SNC_MYNAME, SNC_QOP, SNC_LIB, SNC_SSO, KEYS };

static const char *keys[KEYS] = {"ashost", "sysnr", "mshost", "msserv", "sysid", "group", "saprouter", "client", "user", "passwd", "lang",
	"snc_mode", "snc_partnername", "snc_myname", "snc_qop", "snc_lib", "snc_sso"};

static RFC_RC read_logon(const RFC_CONNECTION_PARAMETER *p, unsigned count, char given[KEYS][200], RFC_ERROR_INFO *error) {
	for (; count--; p++) {
		int k = 0;
		while (k < KEYS && !equals(p->name, keys[k])) k++;
		if (k == KEYS) return misuse(error, "a connection parameter is unknown");
		Buffer value = {0};
		add_utf8(&value, p->value, units(p->value), false);
		snprintf(given[k], 200, "%s", value.data);
		free(value.data);
	}
	Buffer all = {0};
	for (int k = 0; k < KEYS; k++)
		if (*given[k]) addf(&all, "%s=%s ", keys[k], given[k]);
	snprintf(last_logon, sizeof last_logon, "%s", all.data ? all.data : "");
	free(all.data);
	if (!has_trace_dir && !getenv("RFC_TRACE_DIR")) return misuse(error, "dev_rfc.log would be written into the working folder");
	if (!(*given[ASHOST] && *given[SYSNR]) && !(*given[MSHOST] && (*given[SYSID] || *given[MSSERV])))
		return misuse(error, "the connection parameters name no server");
	if (*given[SNC_MODE] == '1' && *given[SNC_PARTNERNAME] && *given[SNC_SSO] != '0') {
		strcpy(given[USER], snc_user);
		strcpy(given[PASSWD], snc_password);
	}
	return RFC_OK;
}

Connection *RfcOpenConnection(const RFC_CONNECTION_PARAMETER *parameters, unsigned count, RFC_ERROR_INFO *error) {
	char given[KEYS][200] = {0}, logon[400];
	if (read_logon(parameters, count, given, error)) return NULL;
	Buffer head = {0};
	addf(&head, "POST /demo/connections/?sap-client=%s HTTP/1.0\r\nAuthorization: Basic ", given[CLIENT]);
	add_base64(&head, (unsigned char *)logon, snprintf(logon, sizeof logon, "%s:%s", given[USER], given[PASSWD]));
	addf(&head, "\r\n");
	Answer a = exchange(NULL, &head, NULL);
	Connection *c = NULL;
	if (a.status == 200) {
		c = calloc(1, sizeof *c);
		pthread_mutex_init(&c->lock, NULL);
		c->socket = -1;
		snprintf(c->path, sizeof c->path, "%s", a.body);
		snprintf(c->user, sizeof c->user, "%.12s", given[USER]);
		open_connections++;
		succeed(error);
	} else refusal(&a, error);
	free(a.all.data);
	return c;
}

static RFC_RC enter(Connection *c, bool cancellable, RFC_ERROR_INFO *error) {
	if (c->closed) return misuse(error, "a connection is used after it was closed");
	if (atomic_exchange(&c->busy, true)) return misuse(error, "a connection is used by two threads at once");
	pthread_mutex_lock(&c->lock);
	c->in_call = cancellable;
	pthread_mutex_unlock(&c->lock);
	return succeed(error);
}

static void end_session(Connection *c) {
	Buffer head = {0};
	addf(&head, "DELETE %s HTTP/1.0\r\n", c->path);
	free(exchange(NULL, &head, NULL).all.data);
	c->closed = true;
	open_connections--;
}

/* Closes the connection after the errors after which SAP's library does. */
static RFC_RC leave(Connection *c, RFC_ERROR_INFO *error) {
	pthread_mutex_lock(&c->lock);
	c->in_call = false;
	if (c->cancelled) fail(error, RFC_CANCELED, "RFC_CANCELED", "Connection was canceled");
	pthread_mutex_unlock(&c->lock);
	if (error->code != RFC_OK && error->code != RFC_ABAP_EXCEPTION && error->code <= RFC_CANCELED) end_session(c);
	c->busy = false;
	return error->code;
}

RFC_RC RfcCloseConnection(Connection *c, RFC_ERROR_INFO *error) {
	if (enter(c, false, error)) return error->code;
	end_session(c);
	return leave(c, error);
}

RFC_RC RfcGetConnectionAttributes(Connection *c, RFC_ATTRIBUTES *attributes, RFC_ERROR_INFO *error) {
	if (enter(c, false, error)) return error->code;
	memset(attributes, 0, sizeof *attributes);
	put(attributes->user, 13, c->user);
	return leave(c, error);
}

RFC_RC RfcCancel(Connection *c, RFC_ERROR_INFO *error) {
	pthread_mutex_lock(&c->lock);
	bool in_call = c->in_call;
	c->cancelled |= in_call;
	if (in_call && c->socket >= 0) shutdown(c->socket, SHUT_RDWR);
	pthread_mutex_unlock(&c->lock);
	return in_call ? succeed(error) : fail(error, RFC_ILLEGAL_STATE, "RFC_ILLEGAL_STATE", "The connection is not in a call");
}

Type *RfcGetFunctionDesc(Connection *c, const SAP_UC *module, RFC_ERROR_INFO *error) {
	if (enter(c, true, error)) return NULL;
	Buffer name = {0}, head = {0};
	add_utf8(&name, module, units(module), false);
	addf(&head, "GET %s?module=", c->path);
	for (size_t i = 0; i < name.length; i++) addf(&head, "%%%02X", (unsigned char)name.data[i]);
	addf(&head, " HTTP/1.0\r\n");
	Answer a = exchange(c, &head, NULL);
	Type *type = NULL;
	if (a.status == 200) type = read_interface(name.data, a.body);
	else if (is_envelope(&a)) read_fault(a.body, error);
	else refusal(&a, error);
	free(a.all.data);
	free(name.data);
	return leave(c, error) ? NULL : type;
}

RFC_RC RfcInvoke(Connection *c, Container *call, RFC_ERROR_INFO *error) {
	if (call->destroyed) return misuse(error, "a function is invoked after it was destroyed");
	if (enter(c, true, error)) return error->code;
	Buffer head = {0}, body = {0};
	addf(&head, "POST %s/sap/bc/soap/rfc HTTP/1.0\r\nContent-Type: text/xml\r\nSOAPAction: \r\n", c->path);
	write_call(&body, call);
	Answer a = exchange(c, &head, &body);
	if (!is_envelope(&a)) refusal(&a, error);
	else if (a.status != 200) read_fault(a.body, error);
	else read_reply(a.body, a.length, call, error);
	free(a.all.data);
	return leave(c, error);
}

RFC_RC RfcPing(Connection *c, RFC_ERROR_INFO *error) {
	static Type ping = {.name = "RFC_PING"};
	return RfcInvoke(c, &(Container){.type = &ping}, error);
}
