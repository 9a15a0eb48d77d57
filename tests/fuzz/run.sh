#!/usr/bin/env bash
# `./dev fuzz`: run.sh BUILD_FOLDER [SECONDS] [TARGET...]. Runs as many targets at once as there are cores.
set -euo pipefail
build=$1
shift
seconds=600
if [[ ${1:-} =~ ^[1-9][0-9]*$ ]]; then
  seconds=$1
  shift
fi

# Each line has a target and its program.
known=$(for program in "$build"/bin/fuzz_*; do "$program" --list | sed "s|\$| $program|"; done)
read -ra all <<<"$(cut -d' ' -f1 <<<"$known" | xargs)"
(($# > 0)) || set -- "${all[@]}"
for target; do
  [[ " ${all[*]} " == *" $target "* ]] && continue
  echo "dev: there is no fuzz target '$target'; choose from: ${all[*]}" >&2
  exit 2
done

fuzz() {
  local target=$1 program folder=$build/runs/$1 verdict=passed TIMEFORMAT='%0R s, of which %0U s on a core'
  program=$(sed -n "s|^$target ||p" <<<"$known")
  mkdir -p "$folder/corpus"
  { time "$program" --target="$target" --seeds="$folder/corpus" "$folder/corpus" -max_total_time="$seconds" \
    -max_len=8192 -timeout=60 -rss_limit_mb=2048 -malloc_limit_mb=512 -print_final_stats=1 \
    -artifact_prefix="$folder/"; } >"$folder/log" 2>&1 || verdict="FAILED, see $folder/log"
  echo "$target: $(sed -n 's/^stat::number_of_executed_units: *//p' "$folder/log") inputs in $(tail -n 1 "$folder/log"): $verdict"
  [[ $verdict == passed ]]
}
export -f fuzz
export build seconds known UBSAN_OPTIONS=${UBSAN_OPTIONS:-print_stacktrace=1}
# shellcheck disable=SC2016
printf '%s\n' "$@" | xargs -n 1 -P "${CAIRN_FUZZ_JOBS:-$(getconf _NPROCESSORS_ONLN)}" bash -c 'fuzz "$1"' fuzz || exit 1
