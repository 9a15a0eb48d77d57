#!/usr/bin/env bash
# Merges ELF objects, and what they use of libstdc++, into one object that exports only cairn_*.
# Any C or C++ compiler can then link it, whatever its own standard library.
#   seal.sh OUTPUT OBJECT... -- COMPILER [FLAG...]
set -euo pipefail

output=$1 objects=()
shift
while [[ $1 != -- ]]; do
  objects+=("$1")
  shift
done
compiler=("${@:2}")

tool() { "$("${compiler[@]}" -print-prog-name="$1")" "${@:2}"; }

mapfile -t roots < <(tool nm --defined-only --extern-only "${objects[@]}" | sed -n 's/.* T cairn_/--undefined=cairn_/p')
# libstdc++ names these weakly, so a fully static program would leave them out, and call null.
"${compiler[@]}" -x c -fPIC -c -o "$output.threads" - <<'SOURCE'
#include <pthread.h>
void* const thread_calls[] = {pthread_once,      pthread_mutex_lock,     pthread_mutex_unlock, pthread_key_create,
                              pthread_cond_wait, pthread_cond_broadcast, pthread_cond_destroy};
SOURCE
objects+=("$output.threads")
roots+=(--undefined=thread_calls)
# Boost includes <iostream>, whose mere mention of this symbol would bring in a megabyte of unused streams.
no_streams=--defsym=_ZSt21ios_base_library_initv=0
tool ld -r --force-group-allocation --gc-sections --strip-debug $no_streams "${roots[@]}" -o "$output.merged" \
  "${objects[@]}" "$("${compiler[@]}" -print-file-name=libstdc++.a)"

# objcopy hides a "unique" symbol only once it has been made weak.
mapfile -t unique < <(tool nm "$output.merged" | sed -n 's/.* u /--weaken-symbol=/p')
tool objcopy "${unique[@]}" "$output.merged"
tool objcopy --wildcard --keep-global-symbol='cairn_*' "$output.merged" "$output"
rm "$output.merged" "$output.threads"
