-- Radii, tags and crossings on the command line, and the files that store them.
local check = require "check"
local tool = require "tool"
local equal, test = check.equal, check.test
check.tolerance = 0.01

local function across(status, command, world, ...)
  return tool.json(status, command, world, "--from", "2,5", "--to", "28,5", ...)
end

local function forms_of(name, baked_sample)
  local baked = tool.folder .. "/baked.cairn"
  tool.json(0, "bake", tool.sample(name), "-o", baked)
  return { tool.sample(name), tool.sample(baked_sample), baked }
end

test("a scene's areas and links keep their tags, directions and crossings", function()
  for _, world in ipairs(forms_of("fort-v2.json", "fort-v3.cairn")) do
    equal({ across(0, "path", world).cost, across(0, "path", world, "--exclude", 1).cost }, { 19, 22 })
    equal(across(1, "path", world, "--exclude", 1, "--exclude", 3).status, "ERROR_NO_PATH")
    equal(tool.json(0, "path", world, "--from", "28,5", "--to", "2,5", "--weigh", "2=2").cost, 54)
    local walk = across(0, "walk", world, "--exclude", 1)
    equal({ walk.arrived, walk.travelled, walk.trail[#walk.trail] }, { true, 12, { 28, 5 } })
  end
end)

test("a radius shuts the gate, in a baked mesh too", function()
  for _, world in ipairs(forms_of("fort-v2.json", "fort-v3.cairn")) do
    equal(across(0, "path", world, "--radius", 1).cost, 19)
    equal(across(0, "path", world, "--radius", 1.5).cost, 22)
  end
  local wide = tool.folder .. "/wide.cairn"
  tool.json(0, "bake", tool.sample("fort-v2.json"), "--radius", 1.5, "-o", wide)
  equal({ across(0, "path", wide).cost, across(0, "path", wide, "--radius", 0).cost }, { 22, 19 })
  tool.refuses("radius", "path", wide, "--from", "2,5", "--to", "28,5", "--radius=-1")
  tool.refuses("radius", "path", tool.sample("lifts-v3.cairn"), "--from", "0,0", "--to", "1,0", "--radius", 1)
end)

test("a path names a scene's links as the file does", function()
  equal(across(0, "path", tool.sample("fort-v2.json"), "--exclude", 1).links,
    { { index = 1, id = 1 }, { index = 3, id = 5 } })
end)

test("a grid keeps its crossings", function()
  for _, world in ipairs(forms_of("lifts-v3.json", "lifts-v3.cairn")) do
    local walk = tool.json(0, "walk", world, "--from", "0,0", "--to", "8,0")
    equal({ walk.arrived, walk.travelled }, { true, 3 })
    equal(tool.json(1, "walk", world, "--from", "0,0", "--to", "8,0", "--exclude", 2).arrived, false)
  end
end)

test("a bad scene is refused with its line", function()
  for cause, change in pairs({
    ["bad.json:7: crossing must be"] = { '"manual"', '"fly"' },
    ["bad.json:8: there is already a link 1"] = { '"id":5', '"id":1' },
    ["bad.json:6: there is already an area 0"] = { '"id":2', '"id":0' },
    ["bad.json:5: a tag"] = { '"tags":%[1%]', '"tags":[17]' },
    ["bad.json:5: the key 'cost'"] = { '"cost":1,"tags":%[1%],', "" },
    ["link 5"] = { "%[24,5%]", "[1e9,5]" },
    ["only version 2"] = { '"version":2', '"version":3' },
  }) do
    local text = check.read(tool.sample("fort-v2.json")):gsub(change[1], change[2])
    tool.refuses(cause, "info", tool.write("bad.json", text))
  end
end)

check.finish()
