package mask

import (
	"context"

	"spile/core/connect"
)

// Prepare is [connect.Source.Prepare] with a reader whose errors, warnings and
// explanation are censored. Its rows and cursors are in the clear.
func (t *Table) Prepare(ctx context.Context, source connect.Source, query connect.Query) (connect.Reader, error) {
	reader, err := source.Prepare(ctx, query)
	censor := t.Censor(query)
	if err != nil || censor == nil {
		return reader, censor.Err(err)
	}
	return censoredReader{reader, censor}, nil
}

type censoredReader struct {
	connect.Reader
	censor *Censor
}

func (r censoredReader) Explain() connect.Explanation {
	return r.censor.Explanation(r.Reader.Explain())
}

func (r censoredReader) Read(ctx context.Context, part connect.Cursor, spare int) (connect.Page, error) {
	page, err := r.Reader.Read(ctx, part, spare)
	r.censor.notePage(page.Rows)
	page.Warnings = r.censor.Texts(page.Warnings)
	return page, r.censor.Err(err)
}
