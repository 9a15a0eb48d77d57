// One call from Lua: its arguments, its results and its complaints.
// A Lua error may unwind with longjmp, so functions that take a Call hold nothing with a destructor.
#pragma once

#include <cstddef>
#include <cstdio>

#include "session.h"

namespace cairn_lua {

struct Function;

class Call {
public:
  Call(lua_State* state, Session& owner, World& target, const char* name, int first_argument)
      : lua(state), session(owner), world(target), name_(name), offset_(first_argument - 1) {}

  lua_State* const lua;
  Session& session;
  World& world;

  /// The same call, as a method of another world.
  Call on(World& other) const { return Call(lua, session, other, name_, offset_ + 1); }

  /// Runs it, and then logs what the engine had to say meanwhile.
  int run(const Function& function);

  /// Arguments count from 1, after `self`. A wrong type raises an error.
  int index(int argument) const { return argument + offset_; }
  bool given(int argument) const { return !lua_isnoneornil(lua, index(argument)); }
  double number(int argument) const { return luaL_checknumber(lua, index(argument)); }
  /// It is not negative; a fraction is dropped.
  std::size_t count(int argument) const;
  /// A count, or `{ms = ...}`.
  FrameBudget budget(int argument) const;
  FrameBudget budget(int argument, uint64_t preset) const {
    return given(argument) ? budget(argument) : FrameBudget{preset, -1};
  }
  /// A number that can be no id gives CAIRN_NO_NODE.
  cairn_node node(int argument) const { return to_node(number(argument)); }
  /// Of a shape, an agent or a request. A number that can be none gives 0, which none has.
  uint64_t id(int argument) const { return to_id(number(argument)); }
  cairn_vec3 point(int first_argument) const {
    return cairn_vec3{number(first_argument), number(first_argument + 1), 0};
  }
  bool flag(int argument, bool preset) const;
  /// Returns the table's stack index.
  int table(int argument) const;

  /// An optional table with no keys but `names`, which ends with null. Returns its stack index, or 0.
  int options(int argument, const char* const* names) const;
  /// The same for an argument that a release ignored, so that what is no table is only logged.
  int added_options(int argument, const char* const* names) const;
  /// As `options`, for the table at a stack index.
  int check_keys(int table, const char* const* names) const;

  /// Fields of the table at a stack index. Index 0 stands for an empty table.
  bool has_field(int table, const char* key) const;
  double number_field(int table, const char* key) const;
  double number_field(int table, const char* key, double preset) const;
  std::size_t count_field(int table, const char* key) const;
  /// Null if it is absent. The text belongs to the table.
  const char* text_field(int table, const char* key) const;
  bool flag_field(int table, const char* key, bool preset) const;

  /// Room that lasts while the value that it leaves on the stack does.
  template <class Item>
  Item* push_array(std::size_t count) const {
    return static_cast<Item*>(lua_newuserdata(lua, count * sizeof(Item)));
  }

  /// Converts the tables in a list argument with `read(stack_index)`, and skips other elements.
  /// The items live in a value that is left on the stack.
  template <class Item, class Read>
  Item* list(int argument, std::size_t& size, Read read) const {
    const int source = table(argument);
    const std::size_t length = lua_objlen(lua, source);
    Item* items = push_array<Item>(length);
    size = 0;
    for (std::size_t at = 1; at <= length; ++at) {
      lua_rawgeti(lua, source, static_cast<int>(at));
      if (lua_istable(lua, -1)) items[size++] = read(lua_gettop(lua));
      if (lua_isuserdata(lua, -1) != 0) log("skipped an element that is not a table");
      lua_pop(lua, 1);
    }
    return items;
  }

  cairn_vec3* point_list(int argument, std::size_t& size) const;

  /// These set a field of the table on top of the stack.
  void set_number(const char* key, double value) const;
  template <class Whole>
  void set_count(const char* key, Whole value) const {
    push_whole(lua, value);
    lua_setfield(lua, -2, key);
  }
  void set_flag(const char* key, bool value) const;
  void set_text(const char* key, const char* value) const;
  void set_vector(const char* key, cairn_vec3 value) const;
  void push_point(cairn_vec3 point) const;
  /// The points are no view of the engine's.
  void push_points(const cairn_vec3* points, std::size_t count, bool with_z = false) const;
  /// Pushes a list of ids, which may be a view of the engine's.
  void push_ids(const uint64_t* ids, std::size_t count) const;
  /// Clears what an earlier use has left in the list at a stack index.
  void cut_off_after(int list, int length) const;
  /// Copies a view of the engine's into a value that is left on the stack, where no finaliser can spoil it.
  template <class Item>
  const Item* copy_of(const Item* items, std::size_t count) const {
    return static_cast<const Item*>(keep(items, count * sizeof(Item)));
  }
  /// Lua cannot see the engine's memory, so it is nudged to collect the handles that were dropped.
  void encourage_collection() const;

  void log(const char* cause) const;
  [[noreturn]] void raise(const char* cause) const;
  /// Why a call of the C interface failed.
  const char* last_error() const;
  /// Logs a failure, and returns whether the call succeeded.
  bool succeeded(cairn_status status) const;
  /// The same, as the result of the Lua call.
  int push_outcome(cairn_status status) const;
  void require(cairn_status status) const;
  /// The same for a call that needs no world.
  void require_of_context(cairn_status status) const;
  /// For a question that has no status by which to say that the world is gone.
  cairn_world* living_world() const;

  static cairn_node to_node(double id) {
    return id > -1 && id < CAIRN_NO_NODE ? static_cast<cairn_node>(id) : CAIRN_NO_NODE;
  }
  static uint64_t to_id(double id);

private:
  const void* keep(const void* items, std::size_t bytes) const;

  const char* name_;
  int offset_;
};

/// A number for a message, where Lua 5.4's own `%f` would write the id 3 as 3.0.
struct Spelling {
  explicit Spelling(double number) { std::snprintf(text, sizeof text, "%.14g", number); }
  char text[32];
};

/// A list of these ends with a null name.
struct Function {
  const char* name;
  int (*run)(Call&);
};

const Function* lifecycle_functions();
const Function* graph_functions();
const Function* path_functions();
const Function* smoothing_functions();
const Function* game_object_functions();
const Function* plugin_functions();
const Function* tuning_functions();
const Function* index_functions();
const Function* statistics_functions();
const Function* world_functions();
const Function* world_methods();
const Function* graph_methods();
const Function* grid_methods();
const Function* tilemap_functions();
const Function* tilemap_methods();
const Function* mesh_methods();
const Function* level_methods();
const Function* navmesh_functions();
const Function* follower_functions();
const Function* scanner_functions();
const Function* scene_methods();
const Function* query_functions();
const Function* flood_functions();
const Function* queue_functions();
const Function* zone_functions();

/// Sets the functions in the table on top of the stack.
void add_functions(lua_State* lua, Session& session, const Function* functions, lua_CFunction dispatch);
/// For a `dispatch`, whose upvalues hold the session and the function.
Session& session_of_closure(lua_State* lua);
int run_closure(lua_State* lua, World& world, int first_argument);

/// Pushes a table of what `get_info` says of every kind of world.
void push_world_info(const Call& call);
int new_grid(Call& call);
int new_mesh(Call& call);
/// Those that `new_mesh` and `new_level` share, from the table at a stack index.
cairn_mesh_options read_mesh_options(const Call& call, int table);
int new_level(Call& call);
int open_file(Call& call);
void push_changed_chunks(const Call& call, const World& world);

/// The result of `get_spatial_index`.
int push_grid_lines(const Call& call, const cairn_spatial_stats& grid);

/// A tag from 1 to 16 or a list of them, at a stack index.
cairn_tags read_tags(const Call& call, int value);
cairn_tags tags_field(const Call& call, int table, const char* key);
void push_tags(const Call& call, cairn_tags tags);
/// The `tags` and the `crossing` of an optional table.
cairn_link_options link_options(const Call& call, int argument);
/// The same from a table at a stack index, which may have other fields.
cairn_link_options link_fields(const Call& call, int table);
/// From the field `filter` of an options table.
cairn_filter filter_field(const Call& call, int options);

/// A plugin's name, or a table of its name and options. The texts belong to the Lua value.
struct PluginChoice {
  static constexpr std::size_t max_options = 16;

  const char* name;
  cairn_option options[max_options];
  std::size_t option_count;
};

PluginChoice read_choice(const Call& call, int value);
/// Raises an error unless the value at a stack index is a scanner that has not been destroyed.
cairn_scanner* scanner_at(const Call& call, int index);

/// Null for 0. For an unknown id it logs, and gives null too.
cairn_smoother* smoother_with_id(const Call& call, double id);
void push_smoothing_styles(lua_State* lua);

} // namespace cairn_lua
