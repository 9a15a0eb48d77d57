# shellcheck shell=bash
# Finds or creates a toolchain that can build C++20 modules. Sourced by ./dev.

toolchain_packages=(
  clangxx=21.1.8 clang-tools=21.1.8 compiler-rt=21.1.8 lld=21.1.8 llvm-tools=21.1.8
  cmake=4.4.4 ninja=1.13.2 libboost-headers=1.91.0 luajit=2.1.1744318430 nlohmann_json=3.12.0 cli11=2.7.2
  expat=2.8.5 zlib=1.3.2 zstd-static=1.5.7 shellcheck=0.11.0 lua-language-server=3.17.1
)
case $(uname -sm) in
  "Linux x86_64") toolchain_packages+=(gxx_impl_linux-64=15.2.0 sysroot_linux-64=2.17) ;;
  "Linux aarch64") toolchain_packages+=(gxx_impl_linux-aarch64=15.2.0 sysroot_linux-aarch64=2.17) ;;
esac
cache_folder=${XDG_CACHE_HOME:-$HOME/.cache}/cairn

fail() {
  echo "dev: $*" >&2
  exit 2
}

has() { command -v "$1" >/dev/null; }

# Whether a program's --version is at least the given one.
at_least() {
  local found
  has "$1" && found=$("$1" --version | grep -oE '[0-9]+\.[0-9]+' | sed -n 1p) &&
    [[ $(printf '%s\n' "$2" "$found" | sort -V | sed -n 1p) == "$2" ]]
}

system_tools_suffice() {
  local compiler=${CXX:-clang++}
  at_least cmake 3.28 && at_least ninja 1.11 && at_least "$compiler" 19.0 && { has luajit || has lua5.1; } &&
    [[ -x $("$compiler" -print-prog-name=clang-scan-deps) ]] &&
    "$compiler" -std=c++20 -E -x c++ - >/dev/null 2>&1 <<'PROBE'
#include <CLI/Version.hpp>
#include <boost/version.hpp>
#include <expat.h>
#include <format>
#include <nlohmann/json_fwd.hpp>
#include <zlib.h>
#include <zstd.h>
#if BOOST_VERSION < 108100 || NLOHMANN_JSON_VERSION_MINOR < 12 || CLI11_VERSION_MAJOR * 100 + CLI11_VERSION_MINOR < 204
#error too old
#elif !__has_include(<luajit-2.1/lauxlib.h>) && !__has_include(<lua5.1/lauxlib.h>)
#error no Lua
#endif
PROBE
}

# Prints the folder of a conda-forge environment with the given packages, creating it if need be.
conda_environment() {
  local name=$1 manager folder
  shift
  folder=$cache_folder/$name-$(echo "$*" | cksum | cut -d' ' -f1)
  if [[ ! -e $folder/.complete ]]; then
    manager=$(command -v micromamba || command -v mamba || command -v conda) ||
      fail "no suitable tools were found. Install micromamba, mamba or conda, and this script will fetch: $*.
For building and testing, these will do instead: clang 19 or later with clang-scan-deps, CMake 3.28, Ninja 1.11,
the headers of Boost 1.81, nlohmann-json 3.12 and CLI11 2.4; Expat, zlib and zstd; and LuaJIT or Lua 5.1."
    echo "dev: fetching the $name packages, once, into $folder" >&2
    rm -rf "$folder"
    "$manager" create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "$@" >&2 ||
      fail "$manager could not create $folder"
    touch "$folder/.complete"
  fi
  echo "$folder"
}

use_pinned_toolchain() {
  local folder
  folder=$(conda_environment toolchain "${toolchain_packages[@]}")
  export PATH=$folder/bin:$PATH CC=$folder/bin/clang CXX=$folder/bin/clang++ CMAKE_PREFIX_PATH=$folder
}

use_toolchain() {
  if system_tools_suffice; then
    export CXX=${CXX:-clang++}
    export CC=${CC:-${CXX/clang++/clang}}
  else
    use_pinned_toolchain
  fi
}

# For the Defold zip's Arm and WebAssembly libraries, and for testing its source with Android's C++ library.
use_cross_toolchains() {
  [[ $(uname -sm) == "Linux x86_64" ]] || fail "packages are built on x86-64 Linux"
  CAIRN_ARM_TOOLCHAIN=$(conda_environment arm gxx_impl_linux-aarch64=15.2.0 sysroot_linux-aarch64=2.17)
  CAIRN_WEB_TOOLCHAIN=$(conda_environment web emscripten=4.0.9 clang-tools)
  CAIRN_ANDROID_LIBCXX=$(conda_environment android libcxx=11.1.0)
  export CAIRN_ARM_TOOLCHAIN CAIRN_WEB_TOOLCHAIN CAIRN_ANDROID_LIBCXX
}

run_workflow() { cmake --workflow --preset "$1"; }

lua_program() { command -v luajit || command -v lua5.1; }
