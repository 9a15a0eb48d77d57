-- Detour's stored meshes in the tool.
local check = require "check"
local tool = require "tool"
local test, equal = check.test, check.equal
local gallery = tool.sample("gallery.navmesh")

test("it is described, searched, walked and baked with no further option", function()
  local baked = tool.folder .. "/gallery.cairn"
  tool.json(0, "bake", gallery, "-o", baked)
  for _, world in ipairs({ gallery, baked }) do
    local info = tool.json(0, "info", world)
    equal({ info.kind, info.polygons, info.area, info.components }, { "mesh", 6, 96, 1 })
    local path = tool.json(0, "path", world, "--from=1,-2,0", "--to=15,-2,0.5")
    equal({ path.cost, path.points[1], path.points[#path.points] }, { 14, { 1, -2, 0 }, { 15, -2, 2 / 3 } })
    equal(#tool.json(0, "path", world, "--from=1,-2,0", "--to=9,-2,3").links, 1)
    local walk = tool.json(0, "walk", world, "--from=1,-2,0", "--to=9,-2,3", "--speed", 4)
    equal({ walk.arrived, walk.trail[#walk.trail] }, { true, { 9, -2, 3 } })
  end
end)

test("flags are tags, and areas take costs", function()
  tool.json(1, "path", gallery, "--from=1,-2,0", "--to=9,-2,3", "--exclude", 2, "--exclude", 3)
  equal(tool.json(0, "path", gallery, "--from=1,-2,0", "--to=15,-2,0.5", "--costs", "1:1.5").cost, 16)
end)

check.finish()
