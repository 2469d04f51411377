package sqlservertest

import (
	"slices"

	"spile/dest/sqldest/standin"
)

const description = "MS_Description"

var levels = "«" + standin.Several(standin.Literal+"|NULL") + "»"

// Of extended properties, the stand-in keeps descriptions as comments. Of others
// it keeps the name: as a table's seal, or the comment of a schema or database.
var propertyForms = []standin.Form{
	standin.Command("EXEC sys.sp_addextendedproperty <texts>", func(s *session, c call) error { return setProperty(s, c.Texts(1), false) }),
	standin.Command("IF EXISTS (SELECT 1 FROM sys.fn_listextendedproperty(<text>, «("+"(?:(?:"+standin.Literal+"|NULL)(?:, )?){6}"+")»)) "+
		"EXEC sys.sp_updateextendedproperty «(»"+levels+"«)» ELSE EXEC sys.sp_addextendedproperty «(»"+levels+"«)»", func(s *session, c call) error {
		arguments := c.Texts(3)
		if !slices.Equal(arguments, c.Texts(4)) || c.Text(1) != arguments[0] || !slices.Equal(c.Texts(2), arguments[2:]) {
			return standin.Refuse(standin.Syntax, "the three calls are not about one property")
		}
		return setProperty(s, arguments, true)
	}),
}

func setProperty(s *session, arguments []string, replace bool) error {
	name, value, on := arguments[0], arguments[1], arguments[2:]
	if len(encodeText(value)) > 7500 {
		return standin.Refuse(standin.TooLong, "an extended property cannot be more than 7,500 bytes")
	}
	set := func(property *string, value string) error {
		if *property != "" && !replace {
			return standin.Refuse(standin.Exists, "the property %s already exists", name)
		}
		*property = value
		return nil
	}
	for i, level := range []string{"SCHEMA", "TABLE", "COLUMN"}[:len(on)/2] {
		if on[2*i] != level {
			return standin.Refuse(standin.Syntax, "%s is not a level", on[2*i])
		}
	}
	if err := s.Lock(); err != nil {
		return err
	}
	switch len(on) {
	case 0:
		return set(&s.Catalog().Comment, name)
	case 2:
		schema, err := s.Schema(on[1])
		if err != nil {
			return err
		}
		return s.PutSchema(standin.Schema{Name: schema.Name, Comment: name}, true)
	}
	at := standin.Place{Schema: on[1], Name: on[3]}
	if len(on) == 6 {
		return s.AlterColumn(at, on[5], func(_ *standin.Table, c *standin.Column) error { return set(&c.Comment, value) })
	}
	return s.Alter(at, func(t *standin.Table) error {
		if name == description {
			return set(&t.Comment, value)
		}
		return set(&t.Seal, name)
	})
}
