/* Buffers and encodings. */
#include "standin.h"

#include <stdarg.h>

static const char base64[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

void add(Buffer *b, const char *data, size_t length) {
	if (b->length + length >= b->room) b->data = realloc(b->data, b->room = 2 * (b->length + length) + 64);
	memcpy(b->data + b->length, data, length);
	b->data[b->length += length] = 0;
}

void addf(Buffer *b, const char *format, ...) {
	char *text;
	va_list args;
	va_start(args, format);
	int length = vasprintf(&text, format, args);
	va_end(args);
	if (length < 0) abort();
	add(b, text, length);
	free(text);
}

void add_utf8(Buffer *b, const SAP_UC *text, size_t length, bool escaped) {
	add(b, "", 0);
	for (size_t i = 0; i < length; i++) {
		unsigned c = text[i];
		if (c >> 10 == 0x36 && i + 1 < length) c = 0x10000 + ((c & 0x3ff) << 10) + (text[++i] & 0x3ff);
		if (escaped && (c < ' ' || c == '&' || c == '<' || c == '>')) {
			addf(b, "&#%u;", c);
			continue;
		}
		int more = (c > 0x7f) + (c > 0x7ff) + (c > 0xffff);
		char bytes[4] = {"\x00\xc0\xe0\xf0"[more] | c >> 6 * more};
		for (int k = 1; k <= more; k++) bytes[k] = 0x80 | (c >> 6 * (more - k) & 0x3f);
		add(b, bytes, more + 1);
	}
}

void add_base64(Buffer *b, const unsigned char *data, size_t length) {
	for (size_t i = 0; i < length; i += 3) {
		size_t left = length - i;
		unsigned n = data[i] << 16 | (left > 1 ? data[i + 1] << 8 : 0) | (left > 2 ? data[i + 2] : 0);
		char four[] = {base64[n >> 18], base64[n >> 12 & 63], left > 1 ? base64[n >> 6 & 63] : '=', left > 2 ? base64[n & 63] : '='};
		add(b, four, 4);
	}
}

void add_hex_of_base64(Buffer *b, const char *text, size_t length) {
	unsigned n = 0, bits = 0;
	for (size_t i = 0; i < length && text[i] != '='; i++) {
		n = n << 6 | (strchr(base64, text[i]) - base64);
		if ((bits += 6) >= 8) addf(b, "%02X", n >> (bits -= 8) & 0xff);
	}
}

/* Decodes UTF-8 with numeric character references. out needs room for length units. */
unsigned to_utf16(SAP_UC *out, const char *text, size_t length) {
	unsigned n = 0;
	for (const char *end = text + length; text < end;) {
		unsigned c = (unsigned char)*text++;
		if (c == '&' && *text == '#') {
			char *after;
			c = strtoul(text + 1, &after, 10);
			text = after + 1;
		} else if (c > 0x7f) {
			int more = 1 + (c >= 0xe0) + (c >= 0xf0);
			for (c &= 0x3f >> more; more-- && text < end;) c = c << 6 | (*text++ & 0x3f);
		}
		if (c > 0xffff) {
			out[n++] = 0xd800 + ((c - 0x10000) >> 10);
			c = 0xdc00 + (c & 0x3ff);
		}
		out[n++] = c;
	}
	return n;
}

void put(SAP_UC *out, size_t room, const char *text) { out[to_utf16(out, text, strnlen(text, room - 1))] = 0; }

size_t units(const SAP_UC *text) {
	size_t n = 0;
	while (text[n]) n++;
	return n;
}

bool equals(const SAP_UC *text, const char *ascii) {
	while (*ascii && *text == *ascii) text++, ascii++;
	return !*text && !*ascii;
}
