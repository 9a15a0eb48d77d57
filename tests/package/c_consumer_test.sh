#!/usr/bin/env bash
# The packaged C library, with the system's own compiler, CMake and pkg-config.
# shellcheck source=tests/package/support.sh
source "$(dirname "$0")/support.sh"

need /usr/bin/cc /usr/bin/cmake /usr/bin/make /usr/bin/pkg-config
unpack_package
exports_the_c_interface cairn/lib*/libcairn.a
exports_the_c_interface cairn/lib*/libcairn.so --dynamic
cp "$CAIRN_SOURCE"/{tests/package/c_consumer/CMakeLists.txt,adapters/c/example/first_path.c} .
found="cost 60, 3 points"

stock cmake -S . -B build -DCMAKE_PREFIX_PATH="$PWD/cairn"
stock cmake --build build
says "$found" stock build/game
says "$found" stock build/shared_game

libraries=$(echo cairn/lib*)
read -ra flags < <(stock PKG_CONFIG_PATH="$libraries/pkgconfig" pkg-config --cflags --libs cairn)
stock cc first_path.c "${flags[@]}" -o shared
says "$found" stock LD_LIBRARY_PATH="$libraries" ./shared
read -ra flags < <(stock PKG_CONFIG_PATH="$libraries/pkgconfig" pkg-config --cflags --libs --static cairn)
stock cc -static first_path.c "${flags[@]}" -o static
says "$found" stock ./static

# The file readers come with the library, however it is linked.
stock cc -static "$CAIRN_SOURCE/tests/adapters/c_open_test.c" "${flags[@]}" -o static_open
stock ./static_open "$CAIRN_SOURCE/tests/samples"
stock cc "$CAIRN_SOURCE/tests/adapters/c_open_test.c" -I cairn/include -L "$libraries" -lcairn -o shared_open
stock LD_LIBRARY_PATH="$libraries" ./shared_open "$CAIRN_SOURCE/tests/samples"

if stock cmake -B build -S . -DCOMPONENTS=modules 2>refusal; then fail "a C project was given the modules"; fi
says "'modules' is not available" cat refusal
