package duckdb

import "os"

// lockAsDuckDB has nothing to do, since DuckDB shares no file with a writer.
func lockAsDuckDB(*os.File) error { return nil }
