export module cairn.core:status;

import cairn.std;

export namespace cairn {

/// The numbers are shared by C++, C and Lua. Negative ones are failures.
enum class Status : std::int8_t {
  success = 0,
  success_start_moved = 1,
  success_goal_moved = 2,
  in_progress = 3,
  /// The goal cannot be reached; the path leads as near to it as one can get.
  partial = 4,
  no_path = -1,
  start_invalid = -2,
  goal_invalid = -3,
  nodes_full = -4,
  edges_full = -5,
  heap_full = -6,
  path_too_long = -7,
  world_changed = -8,
  no_projection = -9,
  virtual_node_failed = -10,
  world_changed_too_often = -11,
  start_is_goal = -12,
  start_outside = -13,
  goal_outside = -14,
  invalid_argument = -15,
  budget_spent = -16,
  unknown_plugin = -17,
  unsuitable_plugin = -18,
  bad_file = -19,
  time_spent = -20,
};

/// Whether a query that ended with this status has a path.
constexpr bool has_path(Status status) { return status >= Status::success && status != Status::in_progress; }

struct StatusInfo {
  Status status;
  const char* name; ///< As in Lua's `PathStatus` and the tool's JSON.
  const char* text;
};

std::span<const StatusInfo> all_statuses();
const StatusInfo& describe(Status status);

/// Why something was refused. The message names the cause and is fit to show to a user.
struct Error {
  Status status = Status::invalid_argument;
  std::string message;
};

inline Error invalid_argument(std::string message) { return {Status::invalid_argument, std::move(message)}; }

/// The shortest usual spelling of a number, for messages.
std::string number_text(double value);

/// Appends to a comma-separated list, for messages.
inline void add_to_list(std::string& list, std::string_view item) {
  list.append(list.empty() ? "" : ", ").append(item);
}

/// A value, or the error that stands in its place. Test it before use.
template <class Value = void>
class [[nodiscard]] Result {
public:
  Result(Value value) : value_(std::move(value)) {}
  Result(Error error) : error_(std::move(error)) {}

  explicit operator bool() const { return value_.has_value(); }
  // NOLINTBEGIN(bugprone-unchecked-optional-access): testing is the caller's part.
  Value& operator*() { return *value_; }
  const Value& operator*() const { return *value_; }
  // NOLINTEND(bugprone-unchecked-optional-access)
  Value* operator->() { return &**this; }
  const Value* operator->() const { return &**this; }
  [[nodiscard]] const Error& error() const { return error_; }

private:
  std::optional<Value> value_;
  Error error_{Status::success, {}};
};

template <>
class [[nodiscard]] Result<void> {
public:
  inline Result() = default;
  inline Result(Error error) : error_(std::move(error)) {}

  inline explicit operator bool() const { return error_.status == Status::success; }
  [[nodiscard]] inline const Error& error() const { return error_; }

private:
  Error error_{Status::success, {}};
};

} // namespace cairn
