// Stands in for ../readers in a library that is built without the file readers.
#include "handles.hpp"

namespace {

cairn_status refuse_to_open(cairn_context* context, cairn_world** world) {
  if (context == nullptr || world == nullptr) return cairn::c::refuse_null(context);
  *world = nullptr;
  return context->refuse("this build of Cairn has no file readers; make a .cairn file with `cairn bake`, and "
                         "pass its bytes to pathfinder.load or cairn_load");
}

} // namespace

cairn_status cairn_open(cairn_context* context, const char* /*path*/, const cairn_option* /*options*/,
                        size_t /*option_count*/, cairn_world** world) {
  return refuse_to_open(context, world);
}

cairn_status cairn_open_bytes(cairn_context* context, const cairn_file* /*files*/, size_t /*file_count*/,
                              const cairn_option* /*options*/, size_t /*option_count*/, cairn_world** world) {
  return refuse_to_open(context, world);
}
