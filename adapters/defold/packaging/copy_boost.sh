#!/usr/bin/env bash
# Copies the Boost headers that a source file needs on any of Defold's platforms.
#   copy_boost.sh CLANG SOURCE BOOST_INCLUDE_FOLDER DESTINATION
set -euo pipefail
clang=$1 source=$2 destination=$4
cd "$3"

# -H lists what is read. It goes on past the errors that come of lacking a platform's own headers.
headers_read() {
  { "$clang" -x c++ -std=c++20 -fno-exceptions -DNDEBUG -I . -M -MG -H "$@" "$source" 2>&1 || true; } |
    sed -n 's|^\.\.* \./\(boost/.*\)|\1|p'
}

# What the given headers include under any condition, for compilers and libraries that are not here to ask.
# The two libraries that are left out keep many megabytes behind settings that Cairn does not use.
headers_named() {
  xargs grep -hoP '^\s*#\s*include\s*[<"]\Kboost/(?!preprocessor|fusion)[^>"]+' | sort -u |
    while read -r header; do [[ ! -f $header ]] || echo "$header"; done
}

headers=$(
  headers_read
  for target in x86_64-pc-windows-msvc arm64-apple-ios armv7a-linux-androideabi wasm32-unknown-emscripten; do
    headers_read --no-default-config -nostdinc --target=$target
  done
  find boost/config -type f
)
known=
while [[ $headers != "$known" ]]; do
  known=$headers
  headers=$({ echo "$known" && headers_named <<<"$known"; } | sort -u)
done

rm -rf "$destination"
mkdir -p "$destination"
xargs cp --parents --target-directory="$destination" <<<"$headers"
