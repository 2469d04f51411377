/* Containers to and from the demo system's envelopes. */
#include "standin.h"

static void write_tag(Buffer *b, const char *start, const char *name, const char *end) {
	addf(b, "%s", start);
	for (; *name; name++) add(b, *name == '/' ? "_-" : name, 1 + (*name == '/'));
	addf(b, "%s", end);
}

static void write_value(Buffer *b, const Field *f, const Value *v) {
	Buffer text = {0};
	add_utf8(&text, v->text, v->length, true);
	char *t = text.data;
	if (f->type == RFCTYPE_DATE && v->text) addf(b, "%.4s-%.2s-%.2s", t, t + 4, t + 6);
	else if (f->type == RFCTYPE_TIME && v->text) addf(b, "%.2s:%.2s:%.2s", t, t + 2, t + 4);
	else if (f->type == RFCTYPE_BYTE || f->type == RFCTYPE_XSTRING) {
		for (size_t i = 0; i < text.length / 2; i++) t[i] = strtoul((char[]){t[2 * i], t[2 * i + 1], 0}, NULL, 16);
		add_base64(b, (unsigned char *)t, text.length / 2);
	} else add(b, t, text.length);
	free(t);
}

static void write_row(Buffer *b, const Container *c, unsigned row) {
	for (unsigned i = 0; i < c->type->count; i++) {
		const Field *f = &c->type->fields[i];
		const Value *v = &c->values[row * c->type->count + i];
		if (v->inactive || f->direction == RFC_EXPORT) continue;
		if (*f->name) write_tag(b, "<", f->name, ">");
		if (f->type == RFCTYPE_STRUCTURE) write_row(b, v->part, 0);
		else if (f->type != RFCTYPE_TABLE) write_value(b, f, v);
		else
			for (unsigned r = 0; r < v->part->rows; r++) {
				addf(b, "<item>");
				write_row(b, v->part, r);
				addf(b, "</item>");
			}
		if (*f->name) write_tag(b, "</", f->name, ">");
	}
}

void write_call(Buffer *b, const Container *call) {
	addf(b, "<e:Envelope xmlns:e='http://schemas.xmlsoap.org/soap/envelope/'><e:Body>");
	write_tag(b, "<u:", call->type->name, " xmlns:u='urn:sap-com:document:sap:rfc:functions'>");
	write_row(b, call, 0);
	write_tag(b, "</u:", call->type->name, "></e:Body></e:Envelope>");
}

/* The unread rest of a whole envelope, which has no blanks between its tags. */
typedef struct {
	const char *at, *end;
	RFC_ERROR_INFO *error;
} Reader;

static void skip_tag(Reader *r) { r->at = (char *)memchr(r->at, '>', r->end - r->at) + 1; }

static RFC_RC read_value(Reader *r, const Field *f, Value *v) {
	const char *text = r->at;
	r->at = memchr(text, '<', r->end - text);
	size_t length = r->at - text;
	Buffer own = {0};
	if (f->type == RFCTYPE_BYTE || f->type == RFCTYPE_XSTRING) add_hex_of_base64(&own, text, length);
	else if (f->type == RFCTYPE_FLOAT && length) addf(&own, "%.16E", strtod(text, NULL));
	else if (f->type == RFCTYPE_DATE || f->type == RFCTYPE_TIME)
		for (size_t i = 0; i < length; i++) add(&own, text + i, text[i] != '-' && text[i] != ':');
	if (own.data) text = own.data, length = own.length;
	free(v->text);
	v->text = length ? malloc(2 * length) : NULL;
	v->length = to_utf16(v->text, text, length);
	free(own.data);
	return fits(f, v->length) ? RFC_OK : misuse(r->error, "the demo system sent %u units for %s", v->length, f->name);
}

static RFC_RC read_row(Reader *r, const Type *t, Value *row);

static RFC_RC read_rows(Reader *r, Container *table) {
	RFC_RC rc = RFC_OK;
	for (clear_rows(table); !rc && r->at[1] != '/'; skip_tag(r)) {
		skip_tag(r);
		rc = read_row(r, table->type, append_row(table));
	}
	return rc;
}

static RFC_RC read_row(Reader *r, const Type *t, Value *row) {
	if (t->count == 1 && !*t->fields[0].name) return read_value(r, t->fields, row);
	RFC_RC rc = RFC_OK;
	for (; !rc && r->at[1] != '/'; skip_tag(r)) {
		const char *name = r->at + 1;
		skip_tag(r);
		int length = r->at - name - 1;
		const Field *f = t->fields;
		while (f < t->fields + t->count && (strncmp(f->name, name, length) || f->name[length])) f++;
		if (f == t->fields + t->count) return misuse(r->error, "the demo system sent %.*s, which it does not declare", length, name);
		Value *v = &row[f - t->fields];
		if (f->type == RFCTYPE_TABLE) rc = read_rows(r, v->part);
		else if (f->type == RFCTYPE_STRUCTURE) rc = read_row(r, f->line, v->part->values);
		else rc = read_value(r, f, v);
		if (v->inactive && f->type == RFCTYPE_TABLE) clear_rows(v->part);
	}
	return rc;
}

RFC_RC read_reply(const char *xml, size_t length, Container *call, RFC_ERROR_INFO *error) {
	Reader r = {strstr(xml, "<urn:"), xml + length, error};
	skip_tag(&r);
	return read_row(&r, call->type, call->values);
}

static char *inside(const char *xml, const char *tag, char out[static 512]) {
	const char *start = strstr(xml, tag);
	start = start ? start + strlen(tag) : "";
	snprintf(out, 512, "%.*s", (int)strcspn(start, "<"), start);
	return out;
}

RFC_RC read_fault(const char *xml, RFC_ERROR_INFO *error) {
	char key[512], text[512];
	if (!strstr(xml, ".Exception ")) return fail(error, RFC_ABAP_RUNTIME_FAILURE, inside(xml, "<type>", key), inside(xml, "<message>", text));
	fail(error, RFC_ABAP_EXCEPTION, inside(xml, "<Name>", key), inside(xml, "<Text>", text));
	put(error->abapMsgClass, 21, inside(xml, "<ID>", text));
	put(error->abapMsgNumber, 4, inside(xml, "<Number>", text));
	return error->code;
}

Type *read_interface(const char *name, char *lines) {
	static const RFCTYPE types[128] = {['C'] = RFCTYPE_CHAR, ['D'] = RFCTYPE_DATE, ['P'] = RFCTYPE_BCD, ['T'] = RFCTYPE_TIME,
		['X'] = RFCTYPE_BYTE, ['h'] = RFCTYPE_TABLE, ['N'] = RFCTYPE_NUM, ['F'] = RFCTYPE_FLOAT, ['I'] = RFCTYPE_INT,
		['u'] = RFCTYPE_STRUCTURE, ['g'] = RFCTYPE_STRING, ['y'] = RFCTYPE_XSTRING};
	static const RFC_DIRECTION directions[128] = {['I'] = RFC_IMPORT, ['E'] = RFC_EXPORT, ['T'] = RFC_TABLES};
	Type *module = calloc(1, sizeof *module);
	snprintf(module->name, sizeof module->name, "%s", name);
	for (char *line; (line = strsep(&lines, "\n")) && *line;) {
		Type *owner = *line == 'F' ? module->fields[module->count - 1].line : module;
		Field *f = &owner->fields[owner->count++];
		char mandatory[6];
		sscanf(line + 4, "%u %u %5s %30s", &f->length, &f->decimals, mandatory, f->name);
		f->type = *line == 'T' ? RFCTYPE_TABLE : types[(int)line[2]];
		f->direction = directions[(int)*line];
		f->optional = *mandatory != 't';
		if (f->type == RFCTYPE_TABLE || f->type == RFCTYPE_STRUCTURE) f->line = calloc(1, sizeof(Type));
	}
	return module;
}
