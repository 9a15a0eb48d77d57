std = "lua51+luajit"
max_line_length = 120
files["adapters/lua/types"] = { unused_args = false }
files["tests"] = { globals = { "go", "vmath", "engine", "pathfinder", "io" } }
files["adapters/defold/example"] = {
  globals = { "init", "final", "update", "on_input" },
  read_globals = { "go", "hash", "msg", "pathfinder", "vmath" },
}
