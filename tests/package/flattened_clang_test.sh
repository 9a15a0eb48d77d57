#!/usr/bin/env bash
# The zip's flattened source with clang 14 and libc++ 11, the versions in the NDK that Defold uses for Android.
# shellcheck source=tests/package/support.sh
source "$(dirname "$0")/support.sh"

need clang++-14
libcxx=$CAIRN_ANDROID_LIBCXX
headers=(-nostdinc++ -isystem "$libcxx/include/c++/v1")
says "#define _LIBCPP_VERSION 11000" stock clang++-14 "${headers[@]}" -include version -dM -E -x c++ /dev/null
# The shared library, so that the program's undefined symbols show what it takes from there.
flattened_source_runs clang++-14 "${headers[@]}" -nostdlib++ "$libcxx"/lib/libc++{,abi}.so.1 -Wl,-rpath,"$libcxx/lib"

mapfile -t flags < <(defold_flags android)
check_binding clang++-14 "${headers[@]}" "${flags[@]}"

imports=$(llvm-nm --demangle --undefined-only determinism)
[[ $imports == *std::__1::* ]] || fail "the program takes nothing from libc++"
# Defold's oldest macOS and iOS have no such functions in their libc++.
if grep -E 'to_chars|filesystem::|pmr::' <<<"$imports"; then
  fail "the engine uses library functions that older Apple systems lack"
fi
