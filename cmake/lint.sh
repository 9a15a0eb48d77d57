#!/usr/bin/env bash
# `./dev lint` and `./dev format`.
set -euo pipefail

files() { git ls-files --cached --others --exclude-standard -- "$@"; }
mapfile -t native < <(files '*.c' '*.h' '*.cpp' '*.hpp' '*.cppm')

if [[ $1 == format ]]; then
  exec clang-format -i "${native[@]}"
fi

command -v luacheck >/dev/null || {
  echo "dev: lint needs luacheck: install Debian's lua-check, or run 'luarocks install luacheck'" >&2
  exit 2
}

echo "== clang-format"
clang-format --dry-run --Werror "${native[@]}"

echo "== shellcheck"
files dev .ci/run '*.sh' | xargs shellcheck --external-sources

echo "== luacheck"
files '*.lua' '*.script' | xargs luacheck --quiet

echo "== Lua types"
lua-language-server --check adapters --configpath "$PWD/.luarc.json" --checklevel Warning --logpath build/luals

echo "== clang-tidy"
cmake --preset perf >/dev/null
luajit cmake/tidy_units.lua build/release/compile_commands.json "$PWD/build/lint" "${native[@]}" |
  xargs -d '\n' -P "$(getconf _NPROCESSORS_ONLN)" -n 1 clang-tidy --config-file .clang-tidy -p build/lint --quiet \
    2> >(grep -v ' generated\.$' >&2)
