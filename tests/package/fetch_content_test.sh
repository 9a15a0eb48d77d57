#!/usr/bin/env bash
# A project that fetches the last commit from a git URL, and builds it along with itself.
# shellcheck source=tests/package/support.sh
source "$(dirname "$0")/support.sh"

need git
[[ -e $CAIRN_SOURCE/.git ]] || skip "the source is not a git checkout"
git -C "$CAIRN_SOURCE" rev-parse HEAD >commit
cp "$CAIRN_SOURCE"/{tests/package/fetch_content/CMakeLists.txt,adapters/embedding/first_path.cpp} .
cmake -S . -B build -G Ninja -DURL="file://$CAIRN_SOURCE" -DCOMMIT="$(cat commit)"
cmake --build build
says "cost 50, 2 points" build/first_path
