#!/usr/bin/env bash
# The zip's Arm library, under qemu.
# shellcheck source=tests/package/support.sh
source "$(dirname "$0")/support.sh"

need qemu-aarch64
unpack_zip
library=graph_pathfinder/lib/arm64-linux/libcairn.a
exports_the_c_interface $library
compiler=$CAIRN_ARM_TOOLCHAIN/bin/aarch64-conda-linux-gnu-gcc
compile_script "$compiler"
"$compiler" script/*.o $library -static-libgcc -lm -pthread -o determinism
is_deterministic qemu-aarch64 -L "$CAIRN_ARM_TOOLCHAIN/aarch64-conda-linux-gnu/sysroot" ./determinism
