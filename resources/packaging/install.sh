#!/bin/sh
# Installs Spile and its menu entry under a prefix, by default ~/.local.
set -eu
prefix=${1:-$HOME/.local}
mkdir -p "$prefix"
prefix=$(cd "$prefix" && pwd)
cd "$(dirname "$0")"

install -D -m 755 -t "$prefix/bin" spile spile-cli
install -D -m 644 spile.png "$prefix/share/icons/hicolor/256x256/apps/spile.png"
mkdir -p "$prefix/share/applications"
# The desktop's PATH may lack the prefix, so the entry gets the whole path, quoted as its format asks.
program=$(printf '%s' "$prefix/bin/spile" | sed 's/\\/\\\\\\\\/g; s/["`$]/\\\\&/g; s/%/%%/g')
{
	grep -v '^Exec=' spile.desktop
	printf 'Exec="%s"\n' "$program"
} >"$prefix/share/applications/spile.desktop"
echo "Spile is in $prefix/bin and in the menu."
