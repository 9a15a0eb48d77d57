/* Cairn's C99 interface. Include this header only.
 *
 * A call that returns a status changes nothing when it fails, and leaves the cause in cairn_last_error.
 * Start every options struct from its defaults function, so that fields added later get their values. */
#ifndef CAIRN_H
#define CAIRN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

#include "cairn/context.h"

#include "cairn/world.h"

#include "cairn/baked.h"
#include "cairn/flood.h"
#include "cairn/graph.h"
#include "cairn/grid.h"
#include "cairn/many.h"
#include "cairn/mesh.h"
#include "cairn/open.h"
#include "cairn/zones.h"

#include "cairn/beliefs.h"
#include "cairn/levels.h"

#include "cairn/crowd.h"
#include "cairn/plugins.h"

#include "cairn/options.h"

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif

#endif
