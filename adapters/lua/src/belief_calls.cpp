// A mesh as a scene, its beliefs, and scanners.
#include <cmath>
#include <initializer_list>

#include "callbacks.h"
#include "objects.h"

namespace cairn_lua {
namespace {

const Function* no_methods() {
  static const Function methods[] = {{nullptr, nullptr}};
  return methods;
}

const ObjectType scanner_type = {"pathfinder.Scanner", no_methods,
                                 destroy_as<cairn_scanner, cairn_scanner_destroy>};

/// One of the engine's questions to a scanner that is written in Lua.
struct Question {
  Object& scanner;
  cairn_eye eye;
  cairn_contour contour = cairn_contour();
  cairn_vec3* corners[2] = {};
  bool visible = false;
  const cairn_shape_id* ids = nullptr;
  std::size_t id_count = 0;

  Question(void* user, cairn_eye given) : scanner(*static_cast<Object*>(user)), eye(given) {}

  void ask(const char* key, CallbackBody body) { call_back(*scanner.session, &scanner, key, body, this); }

  void push_eye(const Call& call) const {
    call.push_point(eye.position);
    call.set_number("heading_x", eye.heading.x);
    call.set_number("heading_y", eye.heading.y);
  }
};

void ask_region(void* user, cairn_eye eye, cairn_vec3* low, cairn_vec3* high) {
  Question question(user, eye);
  question.corners[0] = low;
  question.corners[1] = high;
  question.ask("region", [](Call& call, void* state) {
    const Question& asked = *static_cast<Question*>(state);
    asked.push_eye(call);
    lua_call(call.lua, 1, 4);
    for (int index = -4; index < 0; ++index)
      if (lua_type(call.lua, index) != LUA_TNUMBER)
        call.raise("it must return low x, low y, high x and high y");
    *asked.corners[0] = cairn_vec3{lua_tonumber(call.lua, -4), lua_tonumber(call.lua, -3), 0};
    *asked.corners[1] = cairn_vec3{lua_tonumber(call.lua, -2), lua_tonumber(call.lua, -1), 0};
  });
}

bool ask_is_visible(void* user, cairn_eye eye, cairn_contour contour) {
  Question question(user, eye);
  question.contour = contour;
  question.ask("is_visible", [](Call& call, void* state) {
    Question& asked = *static_cast<Question*>(state);
    asked.push_eye(call);
    call.push_points(asked.contour.points, asked.contour.point_count);
    push_whole(call.lua, asked.contour.id);
    lua_call(call.lua, 3, 1);
    asked.visible = lua_toboolean(call.lua, -1) != 0;
  });
  return question.visible;
}

std::size_t ask_find_seen(void* user, cairn_eye eye, const cairn_shape_id** ids) {
  Question question(user, eye);
  question.ask("find_seen", [](Call& call, void* state) {
    lua_State* const lua = call.lua;
    Question& asked = *static_cast<Question*>(state);
    asked.push_eye(call);
    lua_call(lua, 1, 1);
    if (!lua_istable(lua, -1)) call.raise("it must return a list of obstacle ids");
    const std::size_t count = lua_objlen(lua, -1);
    auto* seen = call.push_array<cairn_shape_id>(count);
    for (std::size_t at = 0; at < count; ++at, lua_pop(lua, 1)) {
      lua_rawgeti(lua, -2, static_cast<int>(at + 1));
      if (lua_type(lua, -1) != LUA_TNUMBER) call.raise("it must return a list of obstacle ids");
      seen[at] = Call::to_id(lua_tonumber(lua, -1));
    }
    lua_setfield(lua, LUA_REGISTRYINDEX, "cairn.seen");
    asked.ids = seen;
    asked.id_count = count;
  });
  *ids = question.ids;
  return question.id_count;
}

/// Keeps a table's function, or nil, in the object or world at a stack index. Returns whether there is one.
bool keep_function(const Call& call, int table, int owner, const char* key) {
  lua_getfield(call.lua, table, key);
  const bool given = !lua_isnil(call.lua, -1);
  if (given && !lua_isfunction(call.lua, -1))
    call.raise(lua_pushfstring(call.lua, "the field '%s' must be a function", key));
  keep_in(call, owner, key);
  return given;
}

int new_scanner(Call& call) {
  static const char* const names[] = {"region", "is_visible", "find_seen", nullptr};
  const int given = call.index(1);
  luaL_checkany(call.lua, given);
  const bool own = lua_istable(call.lua, given) && lua_objlen(call.lua, given) == 0;
  Object& object = push_empty_object(call, scanner_type);
  const int index = lua_gettop(call.lua);
  cairn_scanner* scanner = nullptr;
  cairn_status status = CAIRN_SUCCESS;
  if (own) {
    call.check_keys(given, names);
    if (!keep_function(call, given, index, "region") || !keep_function(call, given, index, "is_visible"))
      call.raise("a scanner of your own needs the functions region and is_visible");
    const cairn_scanner_callbacks callbacks = {&object, ask_region, ask_is_visible,
                                               keep_function(call, given, index, "find_seen") ? ask_find_seen
                                                                                              : nullptr};
    expect_callbacks(call, index);
    status = cairn_scanner_from_callbacks(call.session.context, &callbacks, &scanner);
  } else {
    const PluginChoice choice = read_choice(call, given);
    status = cairn_scanner_create(call.session.context, choice.name, choice.options, choice.option_count,
                                  &scanner);
  }
  object.handle = scanner;
  call.require_of_context(status);
  return 1;
}

int find_obstacles(Call& call) {
  const cairn_vec3 point = call.point(1);
  const double radius = call.given(3) ? call.number(3) : HUGE_VAL;
  const cairn_shape_id* ids = nullptr;
  std::size_t count = 0;
  call.require(cairn_mesh_find_obstacles(call.world.handle, point, radius, &ids, &count));
  call.push_ids(ids, count);
  return 1;
}

int get_contour(Call& call) {
  const cairn_vec3* points = nullptr;
  std::size_t count = 0;
  call.require(cairn_mesh_get_contour(call.world.handle, call.id(1), &points, &count));
  count > 0 ? call.push_points(call.copy_of(points, count), count) : lua_pushnil(call.lua);
  return 1;
}

int hold(Call& call) {
  static const char* const names[] = {"period", "before_rebuild", "rebuilt", nullptr};
  const int table = call.check_keys(call.table(1), names);
  cairn_holder_options options = cairn_holder_defaults();
  options.period = call.number_field(table, "period", options.period);
  options.user = &call.world;
  options.before_rebuild = [](void* world) {
    call_back(
        *static_cast<World*>(world)->session, world, "before_rebuild",
        [](Call& inner, void* /*state*/) { lua_call(inner.lua, 0, 0); }, nullptr);
  };
  options.rebuilt = [](void* world) {
    call_back(
        *static_cast<World*>(world)->session, world, "rebuilt",
        [](Call& inner, void* state) {
          push_changed_chunks(inner, *static_cast<World*>(state));
          lua_call(inner.lua, 1, 0);
        },
        world);
  };
  expect_callbacks(call, 1);
  call.require(cairn_mesh_hold(call.world.handle, &options));
  for (const char* key : {"before_rebuild", "rebuilt"}) keep_function(call, table, 1, key);
  return 0;
}

int update_mesh(Call& call) {
  const double seconds = call.number(1);
  call.require(with_callbacks(call, [&] { return cairn_mesh_update(call.world.handle, seconds); }));
  return 0;
}

int new_belief(Call& call) {
  static const char* const names[] = {"informed", "unseen_closed", "radius", nullptr};
  const int table = call.options(1, names);
  const cairn_belief_options options = {
      call.flag_field(table, "informed", false), call.flag_field(table, "unseen_closed", false),
      call.has_field(table, "radius"), call.number_field(table, "radius", 0)};
  World& belief = push_empty_world(call);
  lua_pushvalue(call.lua, 1);
  keep_in(call, lua_gettop(call.lua) - 1, "scene");
  cairn_world* scene = world_at(call, 1);
  return finish_world(
      call, with_callbacks(call, [&] { return cairn_belief_create(scene, &options, &belief.handle); }));
}

int learn(Call& call) { return call.push_outcome(cairn_belief_learn(call.world.handle, call.id(1))); }
int forget(Call& call) { return call.push_outcome(cairn_belief_forget(call.world.handle, call.id(1))); }

int knows(Call& call) {
  lua_pushboolean(call.lua, cairn_belief_knows(world_at(call, 1), call.id(1)) ? 1 : 0);
  return 1;
}

int look(Call& call) {
  const cairn_eye eye = {call.point(2), call.given(4) ? call.point(4) : cairn_vec3{1, 0, 0}};
  cairn_scanner* scanner = scanner_at(call, call.index(1));
  return call.push_outcome(
      with_callbacks(call, [&] { return cairn_belief_look(call.world.handle, scanner, eye); }));
}

} // namespace

cairn_scanner* scanner_at(const Call& call, int index) {
  return static_cast<cairn_scanner*>(handle_at(call, index, scanner_type));
}

const Function* scanner_functions() {
  static const Function functions[] = {{"new_scanner", new_scanner}, {nullptr, nullptr}};
  return functions;
}

const Function* scene_methods() {
  static const Function methods[] = {{"find_obstacles", find_obstacles},
                                     {"get_contour", get_contour},
                                     {"hold", hold},
                                     {"update", update_mesh},
                                     {"new_belief", new_belief},
                                     {"learn", learn},
                                     {"forget", forget},
                                     {"knows", knows},
                                     {"look", look},
                                     {nullptr, nullptr}};
  return methods;
}

} // namespace cairn_lua
