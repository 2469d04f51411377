/* The library's descriptions and containers of data. */
#include "standin.h"

static bool is_fixed_text(const Field *f) {
	return f->type == RFCTYPE_CHAR || f->type == RFCTYPE_NUM || f->type == RFCTYPE_DATE || f->type == RFCTYPE_TIME;
}

bool fits(const Field *f, unsigned length) {
	return is_fixed_text(f) ? length <= f->length : f->type != RFCTYPE_BYTE || length <= 2 * f->length;
}

static unsigned bytes(const Field *f, unsigned per_character) {
	if (is_fixed_text(f)) return per_character * f->length;
	return f->type == RFCTYPE_BYTE ? f->length : f->type == RFCTYPE_BCD ? f->length / 2 + 1 : f->type == RFCTYPE_INT ? 4 : 8;
}

RFC_RC RfcGetParameterCount(const Type *t, unsigned *count, RFC_ERROR_INFO *error) {
	*count = t->count;
	return succeed(error);
}

RFC_RC RfcGetFieldCount(const Type *t, unsigned *count, RFC_ERROR_INFO *error) { return RfcGetParameterCount(t, count, error); }

RFC_RC RfcGetParameterDescByIndex(const Type *t, unsigned index, RFC_PARAMETER_DESC *d, RFC_ERROR_INFO *error) {
	if (index >= t->count) return misuse(error, "there is no parameter %u", index);
	const Field *f = &t->fields[index];
	*d = (RFC_PARAMETER_DESC){.type = f->type, .direction = f->direction, .nucLength = bytes(f, 1), .ucLength = bytes(f, 2),
		.decimals = f->decimals, .typeDescHandle = f->line, .optional = f->optional};
	put(d->name, 31, f->name);
	return succeed(error);
}

RFC_RC RfcGetFieldDescByIndex(const Type *t, unsigned index, RFC_FIELD_DESC *d, RFC_ERROR_INFO *error) {
	if (index >= t->count) return misuse(error, "there is no field %u", index);
	const Field *f = &t->fields[index];
	*d = (RFC_FIELD_DESC){.type = f->type, .nucLength = bytes(f, 1), .ucLength = bytes(f, 2), .decimals = f->decimals};
	put(d->name, 31, f->name);
	return succeed(error);
}

Value *append_row(Container *c) {
	unsigned width = c->type->count;
	if (c->rows == c->room) c->values = realloc(c->values, (c->room = 2 * c->room + 1) * (width + 1) * sizeof(Value));
	c->current = c->rows++;
	return memset(&c->values[c->current * width], 0, width * sizeof(Value));
}

static Container *create(Type *t, bool table) {
	Container *c = calloc(1, sizeof *c);
	c->type = t;
	if (table) return c;
	Value *row = append_row(c);
	for (unsigned i = 0; i < t->count; i++)
		if (t->fields[i].line) row[i].part = create(t->fields[i].line, t->fields[i].type == RFCTYPE_TABLE);
	return c;
}

void clear_rows(Container *c) {
	for (Value *v = c->values; v < c->values + c->rows * c->type->count; v++) {
		free(v->text);
		if (v->part) {
			clear_rows(v->part);
			v->part->destroyed = true;
		}
	}
	free(c->values);
	c->values = NULL;
	c->rows = c->room = c->current = 0;
}

Container *RfcCreateFunction(Type *t, RFC_ERROR_INFO *error) {
	live_functions++;
	succeed(error);
	return create(t, false);
}

RFC_RC RfcDestroyFunction(Container *c, RFC_ERROR_INFO *error) {
	if (c->destroyed) return misuse(error, "a function is destroyed twice");
	clear_rows(c);
	c->destroyed = true;
	live_functions--;
	return succeed(error);
}

static unsigned index_of(const Container *c, const SAP_UC *name) {
	unsigned i = 0;
	while (i < c->type->count && !equals(name, c->type->fields[i].name)) i++;
	return i;
}

/* Returns a value of the current row, or NULL after a misuse. */
static Value *value_at(Container *c, unsigned index, RFC_ERROR_INFO *error) {
	if (c->destroyed) misuse(error, "a container is used after its function was destroyed");
	else if (index >= c->type->count || c->current >= c->rows) misuse(error, "there is no such field or row");
	else return &c->values[c->current * c->type->count + index];
	return NULL;
}

RFC_RC RfcSetParameterActive(Container *c, const SAP_UC *name, int active, RFC_ERROR_INFO *error) {
	Value *v = value_at(c, index_of(c, name), error);
	if (!v) return error->code;
	v->inactive = !active;
	return succeed(error);
}

static RFC_RC get_part(Container *c, const SAP_UC *name, RFCTYPE type, Container **part, RFC_ERROR_INFO *error) {
	unsigned index = index_of(c, name);
	Value *v = value_at(c, index, error);
	if (!v) return error->code;
	if (c->type->fields[index].type != type) return misuse(error, "%s has another type", c->type->fields[index].name);
	*part = v->part;
	return succeed(error);
}

RFC_RC RfcGetStructure(Container *c, const SAP_UC *name, Container **part, RFC_ERROR_INFO *error) {
	return get_part(c, name, RFCTYPE_STRUCTURE, part, error);
}

RFC_RC RfcGetTable(Container *c, const SAP_UC *name, Container **part, RFC_ERROR_INFO *error) {
	return get_part(c, name, RFCTYPE_TABLE, part, error);
}

RFC_RC RfcGetRowCount(const Container *c, unsigned *count, RFC_ERROR_INFO *error) {
	if (c->destroyed) return misuse(error, "a table is used after its function was destroyed");
	*count = c->rows;
	return succeed(error);
}

RFC_RC RfcMoveTo(Container *c, unsigned row, RFC_ERROR_INFO *error) {
	if (row >= c->rows) return fail(error, RFC_TABLE_MOVE_EOF, "RFC_TABLE_MOVE_EOF", "There is no such row");
	c->current = row;
	return succeed(error);
}

/* The table itself serves as the handle of its new row. */
Container *RfcAppendNewRow(Container *c, RFC_ERROR_INFO *error) {
	append_row(c);
	succeed(error);
	return c;
}

RFC_RC RfcSetString(Container *c, const SAP_UC *name, const SAP_UC *text, unsigned length, RFC_ERROR_INFO *error) {
	unsigned index = index_of(c, name);
	Value *v = value_at(c, index, error);
	if (!v) return error->code;
	const Field *f = &c->type->fields[index];
	/* Stricter than SAP: a value must end where its length says. */
	if (length != units(text) || !fits(f, length)) return misuse(error, "wrong length: %u units for %s", length, f->name);
	if ((f->type == RFCTYPE_DATE || f->type == RFCTYPE_TIME) && length != f->length)
		return fail(error, RFC_CONVERSION_FAILURE, "RFC_CONVERSION_FAILURE", "Cannot convert the value to a date or time");
	v->text = memcpy(realloc(v->text, 2 * length + 2), text, 2 * length);
	v->length = length;
	return succeed(error);
}

/* Writes a value padded to width, as ABAP holds it. */
static void pad(SAP_UC *out, unsigned width, const Field *f, const Value *v) {
	SAP_UC filler = f->type == RFCTYPE_CHAR ? ' ' : '0';
	for (unsigned i = 0; i < width; i++) out[i] = filler;
	if (v->text) memcpy(out + (f->type == RFCTYPE_NUM ? width - v->length : 0), v->text, 2 * v->length);
}

RFC_RC RfcGetCharsByIndex(Container *c, unsigned index, SAP_UC *out, unsigned room, RFC_ERROR_INFO *error) {
	Value *v = value_at(c, index, error);
	if (!v) return error->code;
	const Field *f = &c->type->fields[index];
	if (!is_fixed_text(f) || room != f->length) return misuse(error, "wrong length: a buffer of %u units for %s", room, f->name);
	pad(out, room, f, v);
	return succeed(error);
}

RFC_RC RfcGetStringByIndex(Container *c, unsigned index, SAP_UC *out, unsigned room, unsigned *length, RFC_ERROR_INFO *error) {
	Value *v = value_at(c, index, error);
	if (!v) return error->code;
	const Field *f = &c->type->fields[index];
	bool zero = !v->text && f->type != RFCTYPE_STRING && f->type != RFCTYPE_XSTRING;
	*length = is_fixed_text(f) ? f->length : f->type == RFCTYPE_BYTE ? 2 * f->length : zero ? 1 : v->length;
	if (room <= *length) return fail(error, RFC_BUFFER_TOO_SMALL, "RFC_BUFFER_TOO_SMALL", "The buffer is too small");
	pad(out, *length, f, v);
	out[*length] = 0;
	return succeed(error);
}
