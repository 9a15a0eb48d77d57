// Compiles Cairn itself on the platforms that have no library in lib/. Packaging generates the included file.
#if !defined(DM_PLATFORM_LINUX) && (!defined(DM_PLATFORM_HTML5) || defined(__EMSCRIPTEN_PTHREADS__))
#ifndef NDEBUG
#define NDEBUG
#endif
#include "cairn_flattened.inc"
#endif
