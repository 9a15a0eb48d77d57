#!/usr/bin/env bash
# `./dev lint` and `./dev format`.
set -euo pipefail

files() { git ls-files --cached --others --exclude-standard -- "$@"; }
mapfile -t native < <(files '*.c' '*.h' '*.cpp' '*.hpp' '*.cppm')
mapfile -t scripts < <(files '*.ts' '*.tsx' '*.js' ':!tests/samples' ':!tests/adapters/cli') # Tiled's tilesets end in .tsx too.
mapfile -t styles < <(files '*.css')

viewer=adapters/viewer
(cd $viewer && node tools/install.js)
PATH=$PWD/$viewer/node_modules/.bin:$PATH
run_prettier() { prettier --config $viewer/.prettierrc --log-level warn "$1" "${scripts[@]}" "${styles[@]}"; }

if [[ $1 == format ]]; then
  run_prettier --write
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

echo "== TypeScript: prettier, tsc and eslint"
run_prettier --check
tsc --project $viewer
eslint --config $viewer/eslint.config.js --max-warnings 0 "${scripts[@]}"

echo "== clang-tidy"
# In a folder of its own, so that a build can go on beside it.
cmake --preset perf -B build/lint-commands >/dev/null
luajit cmake/tidy_units.lua build/lint-commands/compile_commands.json "$PWD/build/lint" "${native[@]}" |
  xargs -d '\n' -P "$(getconf _NPROCESSORS_ONLN)" -n 1 clang-tidy --config-file .clang-tidy -p build/lint --quiet \
    2> >(grep -v ' generated\.$' >&2)
