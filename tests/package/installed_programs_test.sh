#!/usr/bin/env bash
# The packaged tool and Lua modules need neither the checkout nor the toolchain.
# shellcheck source=tests/package/support.sh
source "$(dirname "$0")/support.sh"

need /usr/bin/lua5.1 /usr/bin/lua5.4
[[ -f /usr/include/lua5.4/lua.h ]] || skip "the headers of Lua 5.4 are not installed"
unpack_package
for file in cairn/bin/cairn cairn/lib*/lua/5.{1,4}/pathfinder.so cairn/lib*/libcairn.so; do
  dynamic=$(llvm-readelf --dynamic "$file")
  [[ $dynamic != *RPATH* && $dynamic != *RUNPATH* ]] || fail "$file has a run path"
  [[ $dynamic == *NEEDED*libc.so* ]] || fail "the libraries that $file needs could not be read"
  if grep NEEDED <<<"$dynamic" | grep -vE '\[(lib(c|m|dl|rt|pthread|gcc_s)\.so|ld-linux)'; then
    fail "$file needs more than the C library"
  fi
done
if grep -rlIF -e "$CAIRN_SOURCE/" -e "$(dirname "$(dirname "$CXX")")/" cairn; then
  fail "these files name the checkout or the toolchain"
fi

cp "$CAIRN_SOURCE"/adapters/{cli/example/town.json,lua/example/courier.lua} .
says '"status":"SUCCESS"' stock cairn/bin/cairn path town.json --from 95,330 --to 900,400 --json
for modules in cairn/lib*/lua/5.{1,4}; do
  says "joins the road" stock LUA_CPATH="$modules/?.so" "lua${modules##*/}" courier.lua
done
