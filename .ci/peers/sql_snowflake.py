"""Reads a JSON list of Snowflake statements, and prints a JSON list of those that sqlglot refuses."""

import json
import logging
import sys

import sqlglot
from sqlglot import exp

logging.disable(logging.WARNING)


def problem(statement):
    try:
        trees = sqlglot.parse(statement, read="snowflake")
    except sqlglot.errors.SqlglotError as error:
        return str(error).splitlines()[0]
    if len(trees) != 1:
        return "not one statement"
    # sqlglot passes what it does not understand through as a Command.
    return "not understood" if trees[0].find(exp.Command) else None


json.dump([{"statement": s, "problem": p} for s in json.load(sys.stdin) if (p := problem(s))], sys.stdout)
