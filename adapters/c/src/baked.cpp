#include "handles.hpp"

using namespace cairn;
using namespace cairn::c;

cairn_status cairn_bake(cairn_world* world, const uint8_t** bytes, size_t* size) {
  if (world == nullptr || bytes == nullptr || size == nullptr) return refuse_null(world);
  world->results.baked.clear();
  world->opened.bake(world->results.baked);
  *bytes = world->results.baked.data();
  *size = world->results.baked.size();
  return CAIRN_SUCCESS;
}

cairn_status cairn_load(cairn_context* context, const uint8_t* bytes, size_t size, const char* search,
                        cairn_world** world) {
  if (context == nullptr || world == nullptr || (bytes == nullptr && size > 0)) return refuse_null(context);
  *world = nullptr;
  const Result<BakedWorld> baked = BakedWorld::open({bytes, size});
  if (!baked) return context->report(baked);
  return hand_over(*context,
                   baked->load(context->registry, {.search = from_c(search), .host = context->host}), world);
}
