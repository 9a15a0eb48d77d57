#!/usr/bin/env bash
# The zip's flattened source with clang 14 and its libc++, which are what Defold uses for Android.
# shellcheck source=tests/package/support.sh
source "$(dirname "$0")/support.sh"

need clang++-14
echo '#include <version>' | stock clang++-14 -stdlib=libc++ -fsyntax-only -x c++ - || skip "libc++ 14 is not installed"
flattened_source_runs clang++-14 -stdlib=libc++

mapfile -t flags < <(defold_flags android)
check_binding clang++-14 -stdlib=libc++ "${flags[@]}"
# Defold's oldest macOS and iOS have no such functions in their libc++.
if llvm-nm --demangle --undefined-only determinism | grep -E 'to_chars|filesystem::|pmr::'; then
  fail "the engine uses library functions that older Apple systems lack"
fi
