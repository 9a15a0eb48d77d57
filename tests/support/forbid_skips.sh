#!/usr/bin/env bash
# Fails if the last CTest run in a build folder skipped a test whose name does not match the pattern. Where all that
# the tests need has been installed, a skip means that something broke, and CTest would count it as a success.
#   forbid_skips.sh BUILD_FOLDER [PATTERN]
set -euo pipefail
log=$1/Testing/Temporary/LastTest.log

awk -v allowed="${2:-^$}" '
  /^[0-9]+\/[0-9]+ Test: / { name = $3; ++tests }
  /^SKIPPED/ && name !~ allowed { print name ": " $0; failed = 1 }
  END { if (!tests) print "no test ran"; exit failed || !tests }' "$log" >&2
