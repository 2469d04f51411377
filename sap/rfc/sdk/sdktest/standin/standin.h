/* A stand-in for SAP's NetWeaver RFC library that forwards to the demo system on
 * loopback, and keeps a list of the ways in which its caller has misused it. */
#define _GNU_SOURCE
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The interface, as the bindings PyRFC and SapNwRfc state it. */

typedef unsigned short SAP_UC;

typedef enum {
	RFC_OK, RFC_COMMUNICATION_FAILURE, RFC_LOGON_FAILURE, RFC_ABAP_RUNTIME_FAILURE, RFC_ABAP_MESSAGE,
	RFC_ABAP_EXCEPTION, RFC_CLOSED, RFC_CANCELED, RFC_TIMEOUT, RFC_MEMORY_INSUFFICIENT, RFC_VERSION_MISMATCH,
	RFC_INVALID_PROTOCOL, RFC_SERIALIZATION_FAILURE, RFC_INVALID_HANDLE, RFC_RETRY, RFC_EXTERNAL_FAILURE,
	RFC_EXECUTED, RFC_NOT_FOUND, RFC_NOT_SUPPORTED, RFC_ILLEGAL_STATE, RFC_INVALID_PARAMETER,
	RFC_CODEPAGE_CONVERSION_FAILURE, RFC_CONVERSION_FAILURE, RFC_BUFFER_TOO_SMALL, RFC_TABLE_MOVE_BOF,
	RFC_TABLE_MOVE_EOF, RFC_START_SAPGUI_FAILURE, RFC_ABAP_CLASS_EXCEPTION, RFC_UNKNOWN_ERROR,
	RFC_AUTHORIZATION_FAILURE
} RFC_RC;

typedef enum {
	RFCTYPE_CHAR, RFCTYPE_DATE, RFCTYPE_BCD, RFCTYPE_TIME, RFCTYPE_BYTE, RFCTYPE_TABLE, RFCTYPE_NUM, RFCTYPE_FLOAT,
	RFCTYPE_INT, RFCTYPE_STRUCTURE = 17, RFCTYPE_STRING = 29, RFCTYPE_XSTRING, RFCTYPE_INT8, RFCTYPE_UTCLONG
} RFCTYPE;

typedef enum { RFC_IMPORT = 1, RFC_EXPORT, RFC_CHANGING, RFC_TABLES = 4 | RFC_CHANGING } RFC_DIRECTION;

typedef struct {
	RFC_RC code;
	int group;
	SAP_UC key[128], message[512], abapMsgClass[21], abapMsgType[2], abapMsgNumber[4];
	SAP_UC abapMsgV1[51], abapMsgV2[51], abapMsgV3[51], abapMsgV4[51];
} RFC_ERROR_INFO;

typedef struct {
	const SAP_UC *name, *value;
} RFC_CONNECTION_PARAMETER;

typedef struct {
	SAP_UC name[31];
	RFCTYPE type;
	RFC_DIRECTION direction;
	unsigned nucLength, ucLength, decimals;
	void *typeDescHandle;
	SAP_UC defaultValue[31], parameterText[80];
	unsigned char optional;
	void *extendedDescription;
} RFC_PARAMETER_DESC;

typedef struct {
	SAP_UC name[31];
	RFCTYPE type;
	unsigned nucLength, nucOffset, ucLength, ucOffset, decimals;
	void *typeDescHandle, *extendedDescription;
} RFC_FIELD_DESC;

typedef struct {
	SAP_UC dest[65], host[101], partnerHost[101], sysNumber[3], sysId[9], client[4], user[13], language[3], trace[2];
	SAP_UC isoLanguage[3], codepage[5], partnerCodepage[5], rfcRole[2], type[2], partnerType[2], rel[5], partnerRel[5];
	SAP_UC kernelRel[5], cpicConvId[9], progName[129], partnerBytesPerChar[2], partnerSystemCodepage[5];
	SAP_UC partnerIP[16], partnerIPv6[46], reserved[17];
} RFC_ATTRIBUTES;

/* What the handles point to. Those of connections and functions are never freed,
 * so that a use after their end is seen. */

typedef struct Type Type;

typedef struct {
	char name[31];
	RFCTYPE type;
	unsigned length, decimals; /* in characters, digits or bytes */
	RFC_DIRECTION direction;
	bool optional;
	Type *line;
} Field;

/* A module's parameters, or the fields of a structure or row. */
struct Type {
	char name[31];
	unsigned count;
	Field fields[128];
};

typedef struct Container Container;

/* Text is as the library spells it, without padding. It is NULL while the value is initial. */
typedef struct {
	SAP_UC *text;
	unsigned length;
	Container *part;
	bool inactive;
} Value;

/* A function or a structure, which has one row, or a table. */
struct Container {
	Type *type;
	Value *values;
	unsigned rows, room, current;
	bool destroyed;
};

typedef struct {
	char path[128], user[13];
	atomic_bool busy, closed;
	pthread_mutex_t lock; /* guards the rest */
	bool in_call, cancelled;
	int socket;
} Connection;

/* Bytes with a NUL after them. */
typedef struct {
	char *data;
	size_t length, room;
} Buffer;

/* checks.c */
extern atomic_int open_connections, live_functions;
extern int demo_port;
extern char snc_user[32], snc_password[32], last_logon[2048];
RFC_RC fail(RFC_ERROR_INFO *error, RFC_RC code, const char *key, const char *message);
RFC_RC succeed(RFC_ERROR_INFO *error);
RFC_RC misuse(RFC_ERROR_INFO *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* text.c */
void add(Buffer *b, const char *data, size_t length);
void addf(Buffer *b, const char *format, ...) __attribute__((format(printf, 2, 3)));
void add_utf8(Buffer *b, const SAP_UC *text, size_t length, bool escaped);
void add_base64(Buffer *b, const unsigned char *data, size_t length);
void add_hex_of_base64(Buffer *b, const char *text, size_t length);
unsigned to_utf16(SAP_UC *out, const char *text, size_t length);
void put(SAP_UC *out, size_t room, const char *text);
size_t units(const SAP_UC *text);
bool equals(const SAP_UC *text, const char *ascii);

/* container.c */
Value *append_row(Container *c);
void clear_rows(Container *c);
bool fits(const Field *f, unsigned length);

/* soap.c */
void write_call(Buffer *b, const Container *call);
RFC_RC read_reply(const char *xml, size_t length, Container *call, RFC_ERROR_INFO *error);
RFC_RC read_fault(const char *xml, RFC_ERROR_INFO *error);
Type *read_interface(const char *name, char *lines);
