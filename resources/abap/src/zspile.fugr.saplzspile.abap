INCLUDE lzspiletop.
INCLUDE lzspileuxx.
