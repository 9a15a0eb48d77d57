#!/usr/bin/env bash
# Lays out the Defold project and zips it.
#   assemble.sh ADAPTERS_FOLDER GENERATED_FOLDER ZIP
set -euo pipefail
adapters=$1 generated=$2 zip=$3
project=$generated/project
extension=$project/graph_pathfinder

rm -rf "$project" "$zip"
mkdir -p "$extension"/{api,include,licences} "$(dirname "$zip")"
cp -R "$adapters"/defold/{game.project,example,graph_pathfinder} "$project"
cp -R "$adapters/lua/src" "$extension/src/binding"
cp -R "$adapters/lua/types" "$extension/annotations"
cp -R "$adapters"/c/include/* "$generated/boost_headers/boost" "$extension/include"
cp "$adapters"/../cmake/licences/{engine,web}/* "$extension/licences"
cp "$extension/licences/boost.txt" "$extension/include/boost/LICENSE_1_0.txt"
cp "$generated/cairn_flattened.inc" "$extension/src"
cp "$generated/pathfinder.script_api" "$extension/api"
cp -R "$generated/lib" "$extension"
# Older versions of Defold still build js-web, which links the same objects.
cp -R "$extension/lib/wasm-web" "$extension/lib/js-web"

cd "$project"
cmake -E tar cf "$zip" --format=zip -- *
