"""Reads and writes Spile's Lakehouse and Mirror tables with delta-rs and pyarrow.

The tests in dest/ send one JSON request a line and get one reply a line. "do"
names one of the functions in ACTIONS, and "table" is a folder or a URL.
"""

import decimal
import json
import os
import pathlib
import re
import sys
import time
import traceback

import pyarrow as pa
import pyarrow.parquet as pq
from deltalake import DeltaTable

TYPES = {
    "text": pa.types.is_string,
    "time": pa.types.is_string,
    "date": pa.types.is_date32,
    "integer": pa.types.is_signed_integer,
    "decimal": pa.types.is_decimal128,
    "float": pa.types.is_float64,
    "binary": pa.types.is_binary,
    "boolean": pa.types.is_boolean,
}


def spell_float(value):
    """Spells as Go's format 'g' with the fewest digits."""
    number = decimal.Decimal(repr(value)).normalize()
    if -4 <= number.adjusted() < 6:
        return format(number, "f")
    return re.sub(r"e([+-])(\d)$", r"e\g<1>0\2", format(number, "e"))


def spell_time(value):
    assert re.fullmatch(r"\d\d:\d\d:\d\d", value), value
    return value.replace(":", "")


SPELLINGS = {
    "text": str,
    "time": spell_time,
    "date": lambda v: f"{v.year:04}{v.month:02}{v.day:02}",
    "integer": str,
    "decimal": lambda v: format(v, "f"),
    "float": spell_float,
    "binary": lambda v: v.hex().upper(),
    "boolean": lambda v: str(v).lower(),
}


def answer(request, types, rows, keys):
    """Returns the page of rows that was asked for, in Spile's spelling."""
    names = {name.casefold(): name for name in types}
    columns = [(names[c["name"].casefold()], c["kind"]) for c in request["columns"]]
    for name, kind in columns:
        assert TYPES[kind](types[name]), f"{name} is {types[name]}, not {kind}"
    rows.sort(key=lambda row: [row[key] for key in keys])
    page = rows[request["offset"] :][: request["limit"] or None]
    return {"rows": [[None if row.get(n) is None else SPELLINGS[k](row[n]) for n, k in columns] for row in page]}


def open_delta(request):
    return DeltaTable(request["table"], storage_options=request.get("storage"))


def check_files(table, dataset):
    """delta-rs takes the log's word for counts, bounds and types, so they are compared here."""
    adds = {add["path"]: add for add in pa.table(table.get_add_actions(flatten=False)).select(["path", "num_records"]).to_pylist()}
    for fragment in dataset.get_fragments():
        assert fragment.metadata.num_rows == adds[fragment.path]["num_records"], fragment.path
        if not fragment.path.startswith("spile-"):
            continue
        for field in fragment.physical_schema:
            assert field.type == dataset.schema.field(field.name).type, field
        # A filtered read relies on this expression being true of every row.
        rows = pq.ParquetFile(fragment.open()).read()
        assert rows.filter(fragment.partition_expression).num_rows == rows.num_rows, fragment.partition_expression


def read(request):
    table = open_delta(request)
    entry = json.loads(table.metadata().configuration["spile.entry"])
    dataset = table.to_pyarrow_dataset()
    keys = [name for name, c in zip(dataset.schema.names, entry["columns"]) if c["key"]]
    check_files(table, dataset)
    owner = entry["mark"]["owner"]
    assert table.transaction_version(f"spile/{owner['task']}/{owner['system']}") >= 1
    return answer(request, {f.name: f.type for f in dataset.schema}, dataset.to_table().to_pylist(), keys)


def merge(request):
    began = time.perf_counter()
    same_key = " AND ".join(f't."{c["name"]}" = s."{c["name"]}"' for c in request["columns"] if c["key"])
    source = pa.concat_tables(pq.read_table(file) for file in request["files"])
    merger = open_delta(request).merge(source, same_key, source_alias="s", target_alias="t", streamed_exec=False)
    metrics = merger.when_matched_update_all().when_not_matched_insert_all().execute()
    return {"seconds": time.perf_counter() - began, "removed": metrics["num_target_files_removed"]}


def optimize(request):
    open_delta(request).optimize.compact()


def checkpoint(request):
    """Also deletes the log before the checkpoint, as Spark does after 30 days."""
    table = open_delta(request)
    table.create_checkpoint()
    for file in pathlib.Path(request["table"], "_delta_log").iterdir():
        if file.name[:20].isdigit() and int(file.name[:20]) < table.version():
            file.unlink()


def set_properties(request):
    open_delta(request).alter.set_table_properties(request["properties"])


INSERT, UPDATE, DELETE, UPSERT = 0, 1, 2, 4
MARKER = "__rowMarker__"


def replay(request):
    """Applies a landing zone's files as Fabric documents it."""
    folder = pathlib.Path(request["table"])
    keys = json.loads((folder / "_metadata.json").read_text(encoding="utf-8"))["keyColumns"]
    files = sorted((f for f in folder.rglob("*.parquet") if not f.name.startswith("_")), key=lambda f: f.name)
    assert files and [f.name for f in files] == [f"{n + 1:020}.parquet" for n in range(len(files))], files
    types, table = {}, {}
    for file in files:
        content = pq.ParquetFile(file).read()
        assert MARKER not in content.schema.names[:-1], "the marker must be the last column"
        for field in content.schema:
            assert types.setdefault(field.name, field.type) == field.type, f"{field.name} has changed its type"
        for row in content.to_pylist():
            marker, same = row.pop(MARKER, INSERT), table.setdefault(tuple(row[key] for key in keys), [])
            assert marker == INSERT or (keys and marker in (UPDATE, DELETE, UPSERT)), marker
            if marker != INSERT and same:
                same.pop()
            if marker != DELETE:
                same.append(row)
    return answer(request, types, [row for same in table.values() for row in same], keys)


ACTIONS = {action.__name__: action for action in (read, merge, optimize, checkpoint, set_properties, replay)}

for line in sys.stdin.buffer:
    try:
        request = json.loads(line)
        reply = ACTIONS[request["do"]](request) or {}
    except Exception:
        reply = {"error": traceback.format_exc()}
    print(json.dumps(reply), flush=True)
os._exit(0)  # pyarrow's threads can abort the interpreter's own shutdown
