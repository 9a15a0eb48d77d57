#!/usr/bin/env bash
# The extension against Defold's real headers, in the folder that DEFOLD_SDK names.
# shellcheck source=tests/package/support.sh
source "$(dirname "$0")/support.sh"

[[ -n ${DEFOLD_SDK:-} ]] || skip "DEFOLD_SDK is not set"
header=$(find "$DEFOLD_SDK/" -path '*/dmsdk/sdk.h' -print -quit)
[[ -n $header ]] || fail "there is no dmsdk/sdk.h in $DEFOLD_SDK"
need /usr/bin/g++
unpack_zip
# The SDK takes two types from GLX. These serve where its headers are not installed.
mkdir -p fallback/GL
echo 'typedef unsigned long Window; typedef void* GLXContext;' >fallback/GL/glx.h
# Both language standards, since the headers must suit both.
for platform in linux android; do
  mapfile -t flags < <(defold_flags $platform)
  binding_sources | xargs /usr/bin/g++ "${flags[@]}" -DDM_PLATFORM_LINUX '-DDLIB_LOG_DOMAIN="GRAPHPATHFINDER"' \
    -Wall -Werror -isystem "${header%/dmsdk/sdk.h}" -idirafter fallback -fsyntax-only
done
