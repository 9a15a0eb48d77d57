// Saving a crowd, and giving handles to all that a loaded one owns.
#include "crowd_handle.hpp"

using namespace cairn;
using namespace cairn::c;

namespace {

/// Holds a handle for each of some loaded objects, until their agents do.
template <class Object, class Handle>
class LoadedHandles {
public:
  template <class Wrap>
  LoadedHandles(Vector<Owned<Object>>& objects, Memory memory, Wrap wrap) : entries_(memory) {
    for (Owned<Object>& object : objects) {
      const Object* const address = object.get();
      Handle* const handle = wrap(std::move(object));
      entries_.push_back({address, handle});
      --handle->holders; // The caller has no hold on it.
    }
  }

  /// Null for null.
  Handle* operator[](const Object* object) const {
    if (object == nullptr) return nullptr;
    return std::find_if(entries_.begin(), entries_.end(),
                        [&](const Entry& entry) { return entry.object == object; })
        ->handle.get();
  }

private:
  struct Entry {
    const Object* object;
    Hold<Handle> handle;
  };

  Vector<Entry> entries_;
};

cairn_crowd* hand_over_crowd(cairn_world& world, LoadedCrowd& loaded) {
  cairn_context& context = world.context;
  const Memory memory = context.host.memory;
  const LoadedHandles<Belief, cairn_world> beliefs(loaded.beliefs, memory, [&](Owned<Belief> belief) {
    cairn_world* const handle = new_belief_handle(world, std::move(belief));
    handle->knowledge.adoptable = true;
    return handle;
  });
  const LoadedHandles<Smoother, cairn_smoother> smoothers(
      loaded.smoothers, memory,
      [&](Owned<Smoother> smoother) { return new_handle<cairn_smoother>(context, std::move(smoother)); });
  const LoadedHandles<Scanner, cairn_scanner> scanners(loaded.scanners, memory, [&](Owned<Scanner> scanner) {
    return new_handle<cairn_scanner>(context, std::move(scanner));
  });
  cairn_crowd* const crowd = new_crowd_handle(world, std::move(loaded.crowd));
  crowd->crowd.write_positions(crowd->positions);
  for (const AgentPosition& entry : crowd->positions) {
    const AgentOptions own = *crowd->crowd.options(entry.agent);
    cairn_agent_options options = to_c(own);
    options.belief = beliefs[own.belief];
    options.smoother = smoothers[own.smoother];
    options.scanner = scanners[own.scanner];
    keep_options(*crowd, entry.agent, options);
  }
  return crowd;
}

} // namespace

cairn_status cairn_crowd_save(cairn_crowd* crowd, const uint8_t** bytes, size_t* size) {
  if (bytes == nullptr || size == nullptr) return refuse_null(crowd);
  *size = 0;
  return on_crowd(crowd, [&](Crowd& own) {
    Vector<std::uint8_t> fresh(crowd->context.host.memory); // A refusal leaves the earlier bytes valid.
    Result<> saved = own.save(fresh);
    if (!saved) return saved;
    crowd->saved = std::move(fresh);
    *bytes = crowd->saved.data();
    *size = crowd->saved.size();
    return saved;
  });
}

cairn_status cairn_crowd_load(cairn_world* world, const uint8_t* bytes, size_t size, cairn_crowd** crowd) {
  if (world == nullptr || crowd == nullptr || (bytes == nullptr && size > 0)) return refuse_null(world);
  *crowd = nullptr;
  const Hold<cairn_world> held(world); // A holder's callback may destroy it.
  if (const Result<> alive = check_alive(*world); !alive) return world->context.report(alive);
  const bool is_scene = world->opened.mesh() != nullptr && world->belief() == nullptr;
  Result<LoadedCrowd> loaded =
      Crowd::load(world->navigator(), {bytes, size}, is_scene ? &scene_of(*world) : nullptr);
  if (loaded) *crowd = hand_over_crowd(*world, *loaded);
  return world->context.report(loaded);
}
