-- A small file whose world would take gigabytes is refused before it has them.
local check = require "check"
local tool = require "tool"
local test, equal = check.test, check.equal

--- A map whose layers hold one tile in every cell, packed as gzip packs it.
---@param side integer
---@param orientation string
---@param layers integer
---@return string
local function full_map(side, orientation, layers)
  local _, packed = check.run("sh", "-c", [[head -c "$0" /dev/zero | tr '\0' '\1' | gzip | base64]], 4 * side * side)
  local layer = '<layer name="ground"><data encoding="base64" compression="gzip">' .. packed .. "</data></layer>"
  return ('<map orientation="%s" width="%d" height="%d" tilewidth="8" tileheight="8">%s</map>'):format(orientation,
    side, side, layer:rep(layers))
end

---@param count integer
---@return string
local function crossing_walls(count)
  local all = {}
  for at = 1, count do all[at] = ("MULTILINESTRING((# 1, # 9999), (1 #, 9999 #))\n"):gsub("#", at) end
  return table.concat(all)
end

---@param pattern string With # for the side.
---@return fun(side: integer): string
local function of_side(pattern) return function(side) return (pattern:gsub("#", side)) end end

---@param side integer
---@return string
local function open_grid(side) return (("0"):rep(side) .. "\n"):rep(side) end

local square = of_side("POLYGON((0 0, # 0, # #, 0 #, 0 0))\n")
local ground = square(10000)
local zone = tool.folder .. "/zone.json"

-- Each has a file that would take gigabytes, and a smaller one that takes more than a few megabytes.
for _, case in ipairs({
  { "hexes.tmx", function(side) return full_map(side, "hexagonal", 1) end, 3000, 200, "info", "--walls", "" },
  { "layers.tmx", function(side) return full_map(side, "orthogonal", 12) end, 4000, 500, "info", "--walls", "" },
  { "cells.txt", open_grid, 2000, 200, "info", "--as", "graph" },
  { "crossing.wkt", function(count) return ground .. crossing_walls(count) end, 3000, 150, "info" },
  { "chunks.wkt", square, 10000, 1000, "info", "--chunk-size", 10 },
  { "changing.scen", of_side("version 2\nheight #\nwidth #\ncommands\nQ 0 0 0 1 0 1"), 16384, 1000, "scen" },
  { "floor.obj", of_side("v 0 0 0\nv # 0 0\nv # 0 -#\nv 0 0 -#\nf 1 2 3 4"), 4000, 120, "scan", "-o", zone },
}) do
  local name, make, huge, modest, command = unpack(case)
  test(name .. " is refused within the limit, which an option moves", function()
    -- A sanitizer reserves more address space than any cap would leave.
    local capped = [[if (ulimit -v 600000; "$1" --version) >/dev/null 2>&1; then ulimit -v 600000; fi; exec "$@"]]
    local status, _, errors = check.run("sh", "-c", capped, "sh", tool.program, command, tool.write(name, make(huge)),
      unpack(case, 6))
    check.contains(errors, "--max-world-memory")
    equal(status, 2)
    local file = tool.write(name, make(modest))
    tool.refuses("--max-world-memory", command, file, "--max-world-memory", 4, unpack(case, 6))
    tool.json(0, command, file, "--max-world-memory", 64, unpack(case, 6))
  end)
end

test("crossings that an obstacle hides take nothing", function()
  local hidden = ground .. crossing_walls(150) .. "POLYGON((0.5 0.5, 200 0.5, 200 200, 0.5 200, 0.5 0.5))"
  tool.json(0, "info", tool.write("hidden.wkt", hidden), "--max-world-memory", 4)
end)

test("a baked world is held to the limit too", function()
  local baked = tool.folder .. "/large.cairn"
  local sparse = '{"nodes": [{"id": 200000, "x": 0, "y": 0}]}'
  for name, text in pairs({ ["a.wkt"] = ground .. crossing_walls(150), ["a.json"] = sparse }) do
    tool.json(0, "bake", tool.write(name, text), "-o", baked, "--search", name == "a.wkt" and "funnel" or "astar")
    tool.refuses("--max-world-memory", "info", baked, "--max-world-memory", 4)
    tool.json(0, "info", baked, "--max-world-memory", 64)
  end
end)

test("the option raises the limit on ids too", function()
  local sparse = tool.write("sparse.gr", "a 1 1100000 1")
  tool.refuses("must be from 0 to", "info", sparse)
  equal(tool.json(0, "info", sparse, "--max-world-memory", 2048).arcs, 1)
end)

check.finish()
