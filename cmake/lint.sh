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
# It reads the compiled module interfaces, so everything is built first.
cmake --preset perf -DCAIRN_WARNINGS_AS_ERRORS=ON >/dev/null
cmake --build --preset release
for file in "${native[@]}"; do
  if grep -qF "\"file\": \"$PWD/$file\"" build/release/compile_commands.json; then echo "$file"; fi
done | xargs -P "$(getconf _NPROCESSORS_ONLN)" -n 1 clang-tidy -p build/release --quiet 2> >(grep -v ' generated\.$' >&2)
