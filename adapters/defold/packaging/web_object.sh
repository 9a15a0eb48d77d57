#!/usr/bin/env bash
# Compiles a source file to a WebAssembly object that exports only cairn_*. objcopy cannot hide such an object's
# symbols, so LLVM does it before the code is generated.
#   web_object.sh EMSCRIPTEN_ENVIRONMENT OUTPUT FLAG...
set -euo pipefail
export PATH=$1/bin:$PATH
output=$2

em++ "${@:3}" -c -emit-llvm -Xclang -disable-llvm-passes -o "$output.bc"
opt -passes=internalize,globaldce -internalize-public-api-list='cairn_*' "$output.bc" -o "$output.bc"
em++ -O2 -fPIC -c "$output.bc" -o "$output"
rm "$output.bc"
