// What a crowd's handle holds. Include it last.
#pragma once

#include "handles.hpp"

struct cairn_crowd {
  struct Member {
    cairn_agent_options options{};
    cairn::c::Hold<cairn_smoother> smoother = nullptr;
    cairn::c::Hold<cairn_world> belief = nullptr;
    cairn::c::Hold<cairn_scanner> scanner = nullptr;
  };

  cairn_context& context;
  cairn::c::Hold<cairn_world> world;
  /// By the low half of an agent's id, which is its slot.
  cairn::Vector<Member> members;
  cairn::Crowd crowd;
  // What the views that its calls return look at.
  cairn::Vector<cairn::Vec3> points{context.host.memory};
  cairn::Vector<cairn::PathLink> links{context.host.memory};
  cairn::Vector<cairn::AgentPosition> positions{context.host.memory};
  cairn::Vector<cairn::AgentId> found{context.host.memory};
  cairn::Vector<std::uint8_t> saved{context.host.memory};
  std::size_t holders = 1;
};

namespace cairn::c {

inline cairn_crowd* new_crowd_handle(cairn_world& world, Crowd crowd) {
  return new_handle<cairn_crowd>(world.context, &world,
                                 Vector<cairn_crowd::Member>(world.context.host.memory), std::move(crowd));
}

template <class Call>
cairn_status on_crowd(cairn_crowd* crowd, Call call) {
  if (crowd == nullptr) return CAIRN_ERROR_INVALID_ARGUMENT;
  const Hold<cairn_crowd> held(crowd);
  const Result<> alive = check_alive(*crowd->world);
  return crowd->context.report(alive ? call(crowd->crowd) : alive);
}

inline void keep_options(cairn_crowd& crowd, cairn_agent agent, const cairn_agent_options& options) {
  const auto slot = static_cast<std::uint32_t>(agent);
  if (slot >= crowd.members.size()) crowd.members.resize(slot + std::size_t{1});
  crowd.members[slot] = {options, options.smoother, options.belief, options.scanner};
}

} // namespace cairn::c
