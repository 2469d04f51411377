package duckdb

// PrepareUndo leaves what a process would that is killed while it writes.
var PrepareUndo = prepareUndo
