# shellcheck shell=bash
# What the package tests share. CMakeLists.txt beside this file sets the variables in capitals.
set -euo pipefail

scratch=$(mktemp -d "${TMPDIR:-/tmp}/cairn test.XXXXXX")
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

skip() {
  echo "SKIPPED: $*"
  exit 77
}

need() {
  for program; do command -v "$program" >/dev/null || skip "$program is not installed"; done
}

# says TEXT COMMAND...: the command succeeds, and its output holds the text.
says() {
  local output
  [[ -n $1 ]] || fail "nothing is expected of ${*:2}"
  output=$("${@:2}") || fail "${*:2}: $output"
  [[ $output == *"$1"* ]] || fail "${*:2} did not say '$1', but: $output"
}

# Runs a command with the system's own programs, and nothing of the toolchain's.
stock() { env -i PATH=/usr/bin:/bin "$@"; }

# Leaves the binary package in ./cairn.
unpack_package() {
  mkdir cairn
  tar -xzf "$CAIRN_ARCHIVE" -C cairn --strip-components=1
}

# Leaves the Defold project here, with the extension in ./graph_pathfinder.
unpack_zip() { cmake -E tar xf "$CAIRN_ZIP"; }

# Prints the compiler flags that the unpacked ext.manifest gives a platform, and those that Defold adds.
defold_flags() {
  awk -v platform="$1:" '
    /^  [a-z]/ { wanted = $1 == "common:" || $1 == platform }
    wanted && /(defines|flags):/ {
      count = split($0, words, "\"")
      for (at = 2; at < count; at += 2) print ($1 == "defines:" ? "-D" : "") words[at]
    }' graph_pathfinder/ext.manifest
  printf '%s\n' -fno-exceptions -fPIC -fvisibility=hidden -Igraph_pathfinder/include
}

# The extension's sources, but for the engine.
binding_sources() { find graph_pathfinder/src -name '*.cpp' ! -path graph_pathfinder/src/engine.cpp; }

# exports_the_c_interface LIBRARY [NM_FLAG]: it defines every function in the headers, and nothing else.
exports_the_c_interface() {
  local declared exported
  declared=$(echo '#include <cairn.h>' | "$CC" -E -P -I "$CAIRN_SOURCE/adapters/c/include" -x c - |
    grep -oE '\bcairn_\w+\(' | tr -d '(' | sort -u)
  exported=$(llvm-nm --defined-only --extern-only --just-symbol-name "$@" | grep -v -e ':$' -e '^$' | sort)
  diff <(echo "$declared") <(echo "$exported") || fail "$1 does not export exactly the C interface"
}

# compile_script COMPILER [FLAG...]: leaves the determinism script's objects in ./script.
compile_script() {
  mkdir -p script
  (cd script && "$@" -std=c99 -ffp-contract=off -I ../graph_pathfinder/include -c "$CAIRN_SOURCE"/tests/determinism/*.c)
}

# The command prints the same hash as the native build of the modules.
is_deterministic() {
  local native
  native=$("$CAIRN_DETERMINISM")
  says "$native" "$@"
  echo "$native"
}

# flattened_source_runs COMPILER [FLAG...]: as on Android, but unoptimised, since that is several times quicker.
flattened_source_runs() {
  local flags
  unpack_zip
  mapfile -t flags < <(defold_flags android)
  compile_script "$CC"
  stock "$@" "${flags[@]}" -DDM_PLATFORM_ANDROID graph_pathfinder/src/engine.cpp script/*.o -pthread -o determinism
  is_deterministic ./determinism
}

# check_binding COMPILER [FLAG...]: the binding compiles against the stand-in's headers.
check_binding() {
  ln -sfn "$CAIRN_LUA_HEADERS" lua
  binding_sources | xargs "$@" -fsyntax-only -I "$CAIRN_SOURCE/tests/package/defold" -I lua
}
