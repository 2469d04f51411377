package tables

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"spile/core/connect"
	"spile/core/data"
	"spile/sap/rfc"
)

const (
	viewClass    = "VIEW"
	clusterClass = "CLUSTER"
	// maxName is the length of table and field names.
	maxName = 30
)

// readableClasses are the classes of table that hold rows.
var readableClasses = []string{"TRANSP", "POOL", clusterClass, viewClass}

// Describe implements [connect.Source].
func (s *Source) Describe(ctx context.Context, name string) (data.Table, error) {
	table, err := s.fetchDefinition(ctx, strings.ToUpper(strings.TrimSpace(name)))
	if err != nil {
		return table, err
	}
	texts, err := s.tableTexts(ctx, []string{table.Name})
	table.Description = texts[table.Name]
	return table, err
}

// define returns a supporting table, and asks SAP for it only once.
func (s *Source) define(ctx context.Context, name string) (data.Table, error) {
	return s.definitions.get(name, func() (data.Table, error) { return s.fetchDefinition(ctx, name) })
}

// fetchDefinition returns a table without its description.
func (s *Source) fetchDefinition(ctx context.Context, name string) (data.Table, error) {
	reply, err := s.fieldInfo(ctx, name, "")
	if err != nil {
		return data.Table{}, err
	}
	table := data.Table{Name: name, Class: strings.TrimSpace(reply.Params["DDOBJTYPE"])}
	if table.Class == "INTTAB" || table.Class == "APPEND" {
		return table, fmt.Errorf("%w: %s is a structure, which holds no rows", connect.ErrNoTable, name)
	}
	fields := reply.Tables["DFIES_TAB"]
	for i := range fields.Len() {
		field := func(name string) string { return strings.TrimSpace(fields.Get(i, name)) }
		if field("DATATYPE") == "NODE" || strings.HasPrefix(field("FIELDNAME"), ".") {
			continue
		}
		column, err := columnOf(field, len(table.Columns) == 0)
		if err != nil {
			return table, fmt.Errorf("the dictionary's entry for %s-%s: %w", name, column.Name, err)
		}
		table.Columns = append(table.Columns, column)
	}
	if len(table.Columns) == 0 {
		return table, fmt.Errorf("%w: %s has no fields", connect.ErrNoTable, name)
	}
	return table, nil
}

func (s *Source) fieldInfo(ctx context.Context, table, field string) (*rfc.Reply, error) {
	missing := fmt.Errorf("%w: SAP's dictionary does not know %s", connect.ErrNoTable, table)
	if data.Width(table) > maxName || strings.ContainsFunc(table, unsafeRune) {
		return nil, missing
	}
	request := rfc.Request{
		Module: "DDIF_FIELDINFO_GET",
		Params: rfc.Record{"TABNAME": table, "LANGU": s.language()},
		Tables: map[string]rfc.Table{"DFIES_TAB": nil},
	}
	if field != "" {
		request.Params["FIELDNAME"], request.Tables["FIXED_VALUES"] = field, nil
	}
	reply, err := s.client.Call(ctx, request)
	if rfc.Raised(err, "NOT_FOUND") {
		return nil, missing
	}
	return reply, err
}

// kinds maps dictionary types to kinds. All others are text. The dictionary
// type decides, since the ABAP type of an integer may be given as X.
var kinds = map[string]data.Kind{
	"NUMC": data.Digits, "ACCP": data.Digits,
	"DATS": data.Date, "DATN": data.Date, "TIMS": data.Time, "TIMN": data.Time, "UTCL": data.Timestamp,
	"INT1": data.Integer, "INT2": data.Integer, "INT4": data.Integer, "INT8": data.Integer, "PREC": data.Integer,
	"DEC": data.Decimal, "CURR": data.Decimal, "QUAN": data.Decimal, "FLTP": data.Float,
	"D16D": data.DecFloat, "D16N": data.DecFloat, "D16R": data.DecFloat, "D16S": data.DecFloat,
	"D34D": data.DecFloat, "D34N": data.DecFloat, "D34R": data.DecFloat, "D34S": data.DecFloat,
	"RAW": data.Binary, "LRAW": data.Binary, "RSTR": data.Binary, "GGM1": data.Binary,
}

// integerDigits is the length of integers, whatever the dictionary says.
var integerDigits = map[string]int{"INT1": 3, "INT2": 5, "PREC": 5, "INT4": 10, "INT8": 19}

// materialDigits is the length to which most systems pad a material number.
const materialDigits = 18

func columnOf(field func(string) string, first bool) (data.Column, error) {
	c := data.Column{
		Name: field("FIELDNAME"), Type: field("DATATYPE"), Key: field("KEYFLAG") == "X",
		Description: cmp.Or(field("FIELDTEXT"), field("SCRTEXT_L"), field("REPTEXT")),
		DataElement: field("ROLLNAME"), CheckTable: strings.Trim(field("CHECKTABLE"), "*"),
	}
	c.Kind, c.Client = cmp.Or(kinds[c.Type], data.Text), first && c.Type == "CLNT"
	c.Privacy = privacyOf(c.DataElement)
	length, err := strconv.Atoi(field("LENG"))
	if err != nil {
		return c, fmt.Errorf("its length is %q", field("LENG"))
	}
	c.Length = cmp.Or(integerDigits[c.Type], length)
	if c.Kind == data.Decimal {
		if c.Scale, err = strconv.Atoi(field("DECIMALS")); err != nil {
			return c, fmt.Errorf("its decimals are %q", field("DECIMALS"))
		}
	}
	// Language keys differ by case alone.
	c.UpperCase = c.Kind == data.Text && field("LOWERCASE") == "" && c.Type != "LANG"
	switch exit := field("CONVEXIT"); {
	case c.Kind == data.Digits, c.Type == "CLNT", c.Kind == data.Text && exit == "ALPHA":
		c.ZeroPad = c.Length
	case exit == "MATN1":
		c.ZeroPad, c.PadVaries = min(c.Length, materialDigits), true
	}
	if c.Type == "CURR" {
		c.Currency = data.FieldRef{Table: field("REFTABLE"), Field: field("REFFIELD")}
	}
	return c, nil
}

// languageKeys maps ISO codes to the one character under which SAP keeps texts.
var languageKeys = map[string]string{
	"CS": "C", "DA": "K", "DE": "D", "EN": "E", "ES": "S", "FI": "U", "FR": "F", "HU": "H", "IT": "I", "JA": "J",
	"KO": "3", "NL": "N", "NO": "O", "PL": "L", "PT": "P", "RU": "R", "SV": "V", "TR": "T", "ZH": "1",
}

const english = "E"

func (s *Source) language() string { return cmp.Or(languageKeys[s.options.Language], english) }

// languages returns the languages in which texts are looked for.
func (s *Source) languages() []string { return slices.Compact([]string{s.language(), english}) }

// textsBy collects one field of rows by another, preferring the logon language.
func (s *Source) textsBy(rows []row, language, key, text string) map[string]string {
	texts := map[string]string{}
	for _, r := range rows {
		if texts[r[key]] == "" || (r[language] == s.language() && r[text] != "") {
			texts[r[key]] = r[text]
		}
	}
	return texts
}
