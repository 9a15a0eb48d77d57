-- Sizes, links and goal areas on the command line, and the files that store links.
local check = require "check"
local tool = require "tool"
local equal, test = check.equal, check.test

local floors = tool.sample("floors-v2.json")

local function path(world, from, to, ...) return tool.json(0, "path", world, "--from", from, "--to", to, ...) end

local function with_links(links)
  return tool.write("links.json", '{"format": "cairn-grid", "version": 2, "width": 3, "height": 1, "rows": ["010"],\n'
    .. '"links": [' .. links .. "]}")
end

test("stored links keep their ids, directions, costs and tags", function()
  local baked = tool.folder .. "/floors.cairn"
  tool.json(0, "bake", floors, "-o", baked)
  for _, world in ipairs({ floors, tool.sample("floors-v2.cairn"), baked }) do
    local down, back = path(world, "0,2", "10,2"), path(world, "10,2", "0,2")
    equal({ down.cost, down.links }, { 2.5, { { index = 1, id = 4 } } })
    equal({ back.cost, back.links }, { 13, { { index = 6, id = 1 } } })
    equal(path(world, "0,2", "10,2", "--exclude", 2).cost, 13)
    equal({ tool.json(0, "info", world).links, tool.json(0, "info", world).components }, { 2, 1 })
  end
  local _, text = check.run(tool.program, "path", floors, "--from", "0,2", "--to", "10,2")
  check.contains(text,  "0,3 link 4\n10,3")
end)

test("a grid's stored landmarks and hierarchy answer at once", function()
  for _, search in ipairs({ "landmarks", "hierarchy" }) do
    local moor = tool.sample("moor-" .. search .. "-v1.cairn")
    equal({ tool.json(0, "info", moor).active_search, path(moor, "0,4", "9,4").cost }, { search, 4.5 })
  end
end)

test("a path and a walk take a size, a distance and a rectangle", function()
  local to_building = { "--from", "0,0", "--to", "8,2", "--width", 2, "--height", 2, "--within", 1, "--size", 2 }
  local found = tool.json(0, "path", floors, check.unpack(to_building))
  equal({ found.cost, #found.points }, { 6, 6 })
  local walked = tool.json(0, "walk", floors, check.unpack(to_building))
  equal({ walked.arrived, walked.travelled }, { true, 7 })
  equal(tool.json(1, "path", floors, "--from", "0,0", "--to", "6,0", "--size", 3).status, "ERROR_GOAL_NOT_IN_CELL")
  for option, value in pairs({ size = 17, within = -1, width = 0 }) do
    tool.refuses(option, "path", floors, "--from", "0,0", "--to", "1,1", "--" .. option .. "=" .. value)
    tool.refuses(option, "walk", floors, "--from", "0,0", "--to", "1,1", "--" .. option .. "=" .. value)
  end
  tool.refuses("size", "path", floors, "--from", "0,0", "--to", "1,1", "--size", 0)
end)

test("other worlds take a distance, and refuse a size and a rectangle", function()
  local yard = tool.write("yard.txt", "00001\n00001\n00001\n")
  for _, kind in ipairs({ "graph", "mesh" }) do
    local ends = { "--as", kind, "--from", "1,1", "--to", "4,1" }
    check.tolerance = 0.01
    equal(tool.json(0, "path", yard, "--within", 2, check.unpack(ends)).cost, 1)
    equal(tool.json(0, "walk", yard, "--within", 2, check.unpack(ends)).travelled, 1)
    tool.refuses("size needs a grid", "path", yard, "--size", 2, check.unpack(ends))
    tool.refuses("rectangle", "path", yard, "--width", 2, check.unpack(ends))
    tool.refuses("links", "info", floors, "--as", kind)
  end
end)

test("on a zone, the waypoints end at the distance", function()
  local zone = tool.write("zone.json", '[{"Id": 0, "Position": [0, 0, 0], "Connections": [1]},'
    .. '{"Id": 1, "Position": [4, 0, 0], "Connections": [0, 2]}, {"Id": 2, "Position": [8, 0, 0], "Connections": [1]}]')
  for within, x in pairs({ [1] = 7, [5] = 3, [9] = 0 }) do
    local points = path(zone, "0,0,0", "8,0,0", "--within", within).points
    equal(points[#points], { x, 0, 0 })
  end
end)

test("a picture shows the links, and which the path takes", function()
  local file = tool.folder .. "/floors.svg"
  path(floors, "0,2", "10,2", "--svg", file)
  local function count(class) return select(2, check.read(file):gsub('class="' .. class .. '"', "")) end
  equal({ count("link"), count("crossing") }, { 2, 1 })
end)

test("a file's links are numbered if they have no id, and bad ones are refused with their line", function()
  local link = '"from": [0, 0], "to": [2, 0]'
  equal(path(with_links("{" .. link .. '}, {"id": 1, "cost": 9, ' .. link .. "}"), "0,0", "2,0").links,
    { { index = 0, id = 2 } })
  tool.refuses("links.json:2: the x of a link's end", "info", with_links('{"from": [0, 0], "to": [3, 0]}'))
  tool.refuses("links.json:2: a link's cost", "info", with_links('{"cost": -1, ' .. link .. "}"))
  tool.refuses("already a link 1", "info", with_links(('{"id": 1, %s}, {"id": 1, %s}'):format(link, link)))
  tool.refuses("the id 2000000", "info", with_links('{"id": 2000000, ' .. link .. "}"))
  tool.refuses("version 3", "info", tool.write("newer.json", (check.read(floors):gsub('"version":2', '"version":4'))))
end)

check.finish()
