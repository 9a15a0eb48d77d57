#!/usr/bin/env bash
# The zip's flattened source, with the system's g++.
# shellcheck source=tests/package/support.sh
source "$(dirname "$0")/support.sh"

need /usr/bin/g++
flattened_source_runs g++
