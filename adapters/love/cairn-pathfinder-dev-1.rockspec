-- From the top of a checkout: luarocks --lua-version 5.1 make adapters/love/cairn-pathfinder-dev-1.rockspec
rockspec_format = "3.0"
package = "cairn-pathfinder"
version = "dev-1"
source = { url = "git+file://." }
description = {
  summary = "Shortest paths and crowds for LÖVE, on grids, meshes and graphs that keep changing",
  labels = { "love", "game" },
}
supported_platforms = { "linux" }
dependencies = { "lua == 5.1" }
build = {
  type = "command",
  build_command = "./dev lua",
  install = { lib = { pathfinder = "build/release/lib/pathfinder.so" } },
}
