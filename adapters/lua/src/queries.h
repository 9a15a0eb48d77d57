// What all queries share: their ends, their options, and the tables that they answer in.
#pragma once

#include "call.h"

namespace cairn_lua {

/// The arguments of a query: its ends, each an x and a y or else a table, and then its options.
class QueryArguments {
public:
  explicit QueryArguments(const Call& call) : QueryArguments(call, call.world.places()) {}
  QueryArguments(const Call& call, PlaceForm places) : call_(call), places_(places) {}

  /// A table or a vector at a stack index: a position, or {node = id}.
  cairn_end end_at(int index) const;

  /// The same, or a rectangle.
  cairn_end goal_at(int index) const;

  cairn_end take_end();
  cairn_end take_goal();
  /// A list of goals as tables. They live in a value that is left on the stack.
  cairn_end* take_goals(std::size_t& count);
  double take_number() { return call_.number(next_++); }
  int take_table() { return call_.table(next_++); }
  /// Comes last. It takes the options of that kind of call, and those in `own`, which ends with null.
  /// Of these it reads `filter` and `smooth_id`.
  cairn_request take_request(cairn_end start, cairn_end goal, unsigned kind, const char* const* own);
  /// Afterwards: an end as the options `snap` and `reach` ask. The request's own two are so already.
  cairn_end adjusted(cairn_end end) const;
  void skip_to(int argument) { next_ = argument; }

  /// The stack index of the options, or 0.
  int options() const { return options_; }

private:
  const Call& call_;
  PlaceForm places_;
  int next_ = 1;
  int options_ = 0;
  /// A position, as the options leave it.
  cairn_end model_ = cairn_end_at(cairn_vec3());
};

/// Which of the points of the world's latest path are listed.
struct Listing {
  std::size_t first;
  std::size_t count;
  bool with_ids;
};

/// Pushes the list, as the options `flat` and `into` ask.
void push_path(const Call& call, Listing listing, int options);
void push_status(const Call& call, cairn_status status);
/// The results of `find_path`, from the world's latest path.
int push_answer(const Call& call, cairn_status status, int options, bool with_ids);
/// Whether a path for this request is listed with the ids of its nodes.
bool lists_ids(const cairn_world* world, const cairn_request& request);

} // namespace cairn_lua
