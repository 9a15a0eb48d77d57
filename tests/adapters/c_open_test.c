/* Opening files from C: c_open_test SAMPLES. Without a folder, the library must have no readers. */
#include <cairn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE(condition) require((condition), #condition, __LINE__)

static void require(bool holds, const char* condition, int line) {
  if (holds) return;
  fprintf(stderr, "line %d: %s\n", line, condition);
  exit(1);
}

/* The one wall is at (-2, 5). */
static const char map[] =
    "{\"format\":\"cairn-grid\",\"version\":1,\"width\":3,\"height\":2,\"origin\":[-3,5],"
    "\"rows\":[\"010\",\"000\"]}";
static const cairn_file map_file = {"map.json", map, sizeof map - 1};

static bool says(const cairn_context* context, const char* part) {
  return strstr(cairn_last_error(context), part) != NULL;
}

static cairn_request round_the_wall(void) {
  return cairn_request_defaults(cairn_end_at((cairn_vec3){-3, 5, 0}), cairn_end_at((cairn_vec3){-1, 5, 0}));
}

static bool goes_round(cairn_path path) {
  return path.cost == 4 && path.point_count == 5 && path.points[2].x == -2 && path.points[2].y == 6 &&
         path.entry.x == -3 && path.exit.y == 5;
}

static void keeps_the_origin(cairn_context* context) {
  cairn_world* world = NULL;
  REQUIRE(cairn_open_bytes(context, &map_file, 1, NULL, 0, &world) == CAIRN_SUCCESS);
  const cairn_request request = round_the_wall();
  cairn_path path;
  REQUIRE(cairn_find(world, &request, &path) == CAIRN_SUCCESS && goes_round(path));

  cairn_finder* finder = NULL;
  REQUIRE(cairn_finder_create(world, &finder) == CAIRN_SUCCESS);
  REQUIRE(cairn_finder_start(finder, &request) == CAIRN_SUCCESS);
  REQUIRE(cairn_finder_step(finder, CAIRN_UNLIMITED, &path) == CAIRN_SUCCESS && goes_round(path));
  cairn_finder_destroy(finder);
  REQUIRE(cairn_find_batch(world, &request, 1, NULL) == CAIRN_SUCCESS);
  for (int reading = 0; reading < 2; ++reading)
    REQUIRE(cairn_batch_answer(world, 0, &path) == CAIRN_SUCCESS && goes_round(path));

  REQUIRE(cairn_grid_set_blocked(world, (cairn_cell_rect){0, 0, 1, 1}, true) == CAIRN_ERROR_INVALID_ARGUMENT);
  REQUIRE(says(context, "from (-3, 5)"));
  REQUIRE(cairn_grid_set_blocked(world, (cairn_cell_rect){INT32_MAX, INT32_MIN, 1, 1}, true) < 0);

  const uint8_t* bytes = NULL;
  cairn_file baked = {"map.cairn", NULL, 0};
  REQUIRE(cairn_bake(world, &bytes, &baked.size) == CAIRN_SUCCESS);
  baked.bytes = bytes;
  cairn_world* again = NULL;
  cairn_file_info info;
  REQUIRE(cairn_open_bytes(context, &baked, 1, NULL, 0, &again) == CAIRN_SUCCESS);
  REQUIRE(cairn_get_file_info(again, &info) == CAIRN_SUCCESS && info.origin_x == -3 && info.origin_y == 5);
  cairn_world_destroy(again);
  cairn_world_destroy(world);
}

static void reads_and_refuses(cairn_context* context, const char* samples) {
  char path[4096];
  snprintf(path, sizeof path, "%s/village.tmx", samples);
  const cairn_option options[] = {{"as", 0, "mesh"}, {"walls", 0, "buildings"}, {"radius", 0.25, NULL}};
  cairn_world* world = NULL;
  cairn_mesh_info mesh;
  REQUIRE(cairn_open(context, path, options, 3, &world) == CAIRN_SUCCESS);
  REQUIRE(cairn_mesh_get_info(world, &mesh) == CAIRN_SUCCESS && mesh.radius == 0.25 && mesh.polygons > 0);
  cairn_world_destroy(world);

  REQUIRE(cairn_open(context, "nowhere.map", NULL, 0, &world) == CAIRN_ERROR_BAD_FILE && world == NULL);
  REQUIRE(says(context, "nowhere.map: cannot be read"));
  const cairn_option misspelt = {"wals", 0, "buildings"};
  REQUIRE(cairn_open(context, path, &misspelt, 1, &world) == CAIRN_ERROR_INVALID_ARGUMENT);
  REQUIRE(says(context, "'wals'"));
  const cairn_file cut = {"map.json", map, 20};
  REQUIRE(cairn_open_bytes(context, &cut, 1, NULL, 0, &world) == CAIRN_ERROR_BAD_FILE &&
          says(context, "map.json:1"));
  REQUIRE(cairn_open_bytes(context, &cut, 0, NULL, 0, &world) == CAIRN_ERROR_INVALID_ARGUMENT);
  REQUIRE(cairn_open(context, NULL, NULL, 0, &world) == CAIRN_ERROR_INVALID_ARGUMENT);
}

/* An option that is missing from the C struct would be accepted, and lost. */
static void every_option_changes_its_struct(void) {
  cairn_option_info option;
  size_t index = 0;
  for (; cairn_request_option_at(index, &option); ++index) {
    cairn_request requests[2];
    cairn_waypoint_options waypoints[2];
    memset(requests, 0, sizeof requests);
    memset(waypoints, 0, sizeof waypoints);
    for (int value = 0; value < 2; ++value) {
      requests[value].start.kind = cairn_end_at((cairn_vec3){0, 0, 0}).kind;
      REQUIRE(cairn_request_set(&requests[value], &waypoints[value], option.name, value));
    }
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): all bytes began as zeros. */
    require(memcmp(requests, requests + 1, sizeof *requests) != 0 ||
                waypoints[0].spacing != waypoints[1].spacing ||
                waypoints[0].simplify != waypoints[1].simplify,
            option.name, __LINE__);
  }
  REQUIRE(index > 0);
  for (index = 0; cairn_agent_option_at(index, &option); ++index) {
    cairn_agent_options agents[2];
    memset(agents, 0, sizeof agents);
    REQUIRE(cairn_agent_options_set(&agents[1], option.name, 1));
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): all bytes began as zeros. */
    require(memcmp(agents, agents + 1, sizeof *agents) != 0, option.name, __LINE__);
  }
  cairn_request request = round_the_wall();
  REQUIRE(index > 0 && !cairn_request_set(&request, NULL, "bugdet", 1));
  REQUIRE(!cairn_request_set(&request, NULL, "budget", -1) && request.budget == CAIRN_UNLIMITED);
  REQUIRE(!cairn_request_set(&request, NULL, "waypoint_spacing", 1));
}

int main(int count, char** words) {
  cairn_context* context = cairn_context_create(NULL);
  if (count > 1) {
    keeps_the_origin(context);
    reads_and_refuses(context, words[1]);
  } else {
    cairn_world* world = NULL;
    REQUIRE(cairn_open(context, "map.json", NULL, 0, &world) < 0 && says(context, "no file readers"));
    REQUIRE(cairn_open_bytes(context, &map_file, 1, NULL, 0, &world) < 0 && world == NULL);
  }
  every_option_changes_its_struct();
  cairn_context_destroy(context);
  return 0;
}
