#!/usr/bin/env bash
# Both packages carry the licence texts of what they contain.
# shellcheck source=tests/package/support.sh
source "$(dirname "$0")/support.sh"

# carries FOLDER NAME:PHRASE...: each NAME.txt is there, is the checkout's whole text, and holds the phrase.
carries() {
  local entry file
  for entry in "${@:2}"; do
    file=${entry%%:*}.txt
    cmp "$1/$file" "$CAIRN_SOURCE"/cmake/licences/*/"$file" || fail "$1 lacks the text of $file"
    says "${entry#*:}" cat "$1/$file"
  done
}

engine=("boost:Boost Software License" "gcc-gpl-3:GNU GENERAL PUBLIC LICENSE"
  "gcc-runtime-exception:GCC RUNTIME LIBRARY EXCEPTION" "gcc-hp-sgi-notices:Silicon Graphics")

unpack_zip
carries graph_pathfinder/licences "${engine[@]}" "libcxx:LLVM Exceptions"
cmp graph_pathfinder/{licences/boost.txt,include/boost/LICENSE_1_0.txt}

unpack_package
licences=cairn/share/doc/Cairn/licences
carries $licences "${engine[@]}" "cli11:University of Cincinnati" "expat:Expat maintainers" "zlib:Mark Adler" \
  "zstd:For Zstandard software" "zstd-divsufsort:Yuta Mori" "nlohmann-json:Niels Lohmann" \
  "nlohmann-json-parts:Florian Loitsch"

# The rest is led by what went into the build, so that a new dependency cannot come without its text.
for archive in cairn/lib*/cairn/lib*.a; do
  name=$(basename "$archive" .a)
  [[ $name == libz ]] && name=zlib
  [[ -s $licences/${name#lib}.txt ]] || fail "$archive has no licence text"
done

# Abseil's part is compiled only below C++14.
holders=$(grep -rh SPDX-FileCopyrightText "$(dirname "$CXX")/../include/nlohmann" | grep -v Abseil | sort -u)
while read -r holder; do says "$holder" cat $licences/nlohmann-json-parts.txt; done <<<"$holders"

viewer=$CAIRN_SOURCE/adapters/viewer
packages=$(node -p 'Object.entries(require(process.argv[1]).packages)
  .flatMap(([folder, { dev }]) => (folder && !dev ? [folder] : [])).join("\n")' "$viewer/package-lock.json")
bundled=$(cat $licences/viewer.txt)
while read -r package; do
  text=$(cat "$viewer/$package"/LICEN[CS]E*)
  [[ $bundled == *"== ${package#node_modules/} =="$'\n\n'"$text"* ]] || fail "viewer.txt lacks the licence of $package"
done <<<"$packages"
