#!/usr/bin/env bash
# The packaged adapters for physics engines, with the system's own compiler.
# shellcheck source=tests/package/support.sh
source "$(dirname "$0")/support.sh"

need /usr/bin/g++ /usr/bin/pkg-config
unpack_package
for engine in box2d bullet; do
  [[ -d /usr/include/$engine ]] || skip "the headers of $engine are not installed"
  read -ra flags < <(stock PKG_CONFIG_PATH="$(echo cairn/lib*)/pkgconfig" pkg-config --cflags --libs cairn "$engine")
  stock g++ -std=c++11 -fno-exceptions -fno-rtti "$CAIRN_SOURCE/tests/adapters/physics/${engine}_test.cpp" "${flags[@]}" -o test
  stock LD_LIBRARY_PATH="$(echo cairn/lib*)" ./test
done
