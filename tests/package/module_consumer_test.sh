#!/usr/bin/env bash
# The embedding and plugin examples, built against the packaged modules.
# shellcheck source=tests/package/support.sh
source "$(dirname "$0")/support.sh"

unpack_package
cp -R "$CAIRN_SOURCE"/{tests/package/module_consumer/CMakeLists.txt,adapters/embedding,adapters/plugin/example} .
cmake -S . -B build -G Ninja -DCMAKE_PREFIX_PATH="$PWD/cairn"
cmake --build build
ctest --test-dir build --output-on-failure --no-tests=error

export CAIRN=$PWD/cairn/bin/cairn LUA_PATH="$CAIRN_SOURCE/tests/support/?.lua"
luajit "$CAIRN_SOURCE/tests/adapters/plugin/loading_test.lua" build/example/{wavefront.so,cairn_with_wavefront} \
  "$CXX" cairn/include
