#!/usr/bin/env bash
# The zip, built as Defold builds it for x86-64 Linux, in a stand-in engine on LuaJIT.
# shellcheck source=tests/package/support.sh
source "$(dirname "$0")/support.sh"

need /usr/bin/g++
unpack_zip
grep -qx 'include_dirs = graph_pathfinder' game.project || fail "game.project shares no folder"
library=graph_pathfinder/lib/x86_64-linux/libcairn.a
exports_the_c_interface $library

tests=$CAIRN_SOURCE/tests
mapfile -t flags < <(defold_flags linux)
[[ ${flags[*]} == *-std=c++11* ]] || fail "the binding is not compiled as C++11"
flags+=(-DDM_PLATFORM_LINUX -Wall -Werror -I "$tests/package/defold" -isystem "$CAIRN_LUA_HEADERS")
# A copy, so that the toolchain's other libraries stay out of the search path.
cp "$CAIRN_LUAJIT_LIBRARY" libluajit-5.1.so.2
# The binding itself calls nothing of the SDK, so its objects serve every version.
stock g++ "${flags[@]}" -c graph_pathfinder/src/binding/*.cpp
link_engine() {
  stock g++ "${flags[@]}" "$@" graph_pathfinder/src/*.cpp "$tests"/package/defold/*.cpp ./*.o $library \
    ./libluajit-5.1.so.2 -Wl,-rpath,"$PWD" -pthread -o engine
}
link_engine -DSTAND_IN_REGISTRY

export LUA_PATH="$tests/support/?.lua"
for recording in cases corrections; do ./engine "$tests/adapters/lua/replay.lua" "$tests/adapters/lua/$recording.json"; done
for script in "$tests"/adapters/lua/*_test.lua; do ./engine "$script" graph_pathfinder/annotations/pathfinder.lua; done
test_extension() { UPDATE_FREQUENCY=10 ./engine "$tests/package/defold/extension_test.lua" .; }
test_extension

# The SDK as it was before the context registry, and as it is announced.
link_engine
test_extension
link_engine -DSTAND_IN_REGISTRY -DSTAND_IN_HANDLES
test_extension
