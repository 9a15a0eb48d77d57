#!/usr/bin/env bash
# The zip's WebAssembly library, under Node and without threads.
# shellcheck source=tests/package/support.sh
source "$(dirname "$0")/support.sh"

export PATH=$CAIRN_WEB_TOOLCHAIN/bin:$PATH
unpack_zip
library=graph_pathfinder/lib/wasm-web/libcairn.a
exports_the_c_interface $library
compile_script emcc
# An unoptimised link uses the system libraries that come prebuilt.
em++ script/*.o $library -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=5MB -o determinism.js
is_deterministic node determinism.js

mapfile -t flags < <(defold_flags web)
# This is the check for 32 bits. C++11 does for that, and its headers are read in a third of the time.
check_binding em++ "${flags[@]}" -DDM_PLATFORM_HTML5 -fno-rtti -std=c++11
