-- LDtk projects through the tool.
local check = require "check"
local encode = require "json_text"
local json = require "json"
local tool = require "tool"
local test, equal, contains = check.test, check.equal, check.contains
local castle = tool.sample("castle.ldtk")

local function info(world, ...) return tool.json(0, "info", world, ...) end
local function cost(world, from, to, ...)
  return tool.json(0, "path", world, "--from=" .. from, "--to=" .. to, "--diagonal", "never", ...).cost
end

-- The sample, after `change` has had its way with it.
---@param name string
---@param change fun(project: table)
local function variant(name, change)
  local project = json.decode(check.read(castle))
  change(project)
  return tool.write(name, encode(project))
end

local function collisions(level) return level.layerInstances[2] end

test("the levels of one depth make one grid, with walls between them", function()
  local facts, notices = info(castle)
  equal(facts, { kind = "grid", width = 10, height = 6, origin_x = 0, origin_y = -2, free_cells = 35, components = 1 })
  contains(notices, "so only depth=0 is opened; --levels chooses from depth=-1")
  contains(notices, "layers 'Collisions/stone', 'Collisions/hedge', and not layer 'Collisions/water'")
  equal(select(2, info(castle, "--levels", "depth=0", "--walls", "walls")), "")
  for _, kind in ipairs({ "grid", "graph" }) do
    equal(cost(castle, "0,3", "9,1", "--as", kind), 15)
    equal(cost(castle, "5,1", "8,1", "--as", kind, "--costs", "water:2"), 5)
  end
  equal(cost(castle, "8,56", "152,24", "--as", "graph", "--units", "pixels"), 15 * 16)
  equal({ info(castle, "--as", "mesh").area, info(castle, "--as", "mesh", "--units", "pixels").area }, { 35, 35 * 256 })
  equal(tool.json(1, "path", castle, "--from=0,-1", "--to=9,1", "--walls", "").status, "ERROR_START_NOT_IN_CELL")
end)

test("values are named by identifier, number or group, alone or after their layer", function()
  for walls, blocked in pairs({ Collisions = 17, stone = 10, HEDGE = 3, ["Collisions/water"] = 4, ["3"] = 4, [""] = 0,
    ["collisions/2"] = 3, ["tile=1-2"] = 13, walls = 13, ["Collisions/walls"] = 13 }) do
    equal({ walls, info(castle, "--walls", walls).free_cells }, { walls, 48 - blocked })
  end
  equal(info(castle, "--walkable", "water").free_cells, 4)
  equal(cost(castle, "5,1", "8,1", "--costs", "3:1.5"), 4)
  equal(info(castle, "--levels", "Hall", "--walls", "water").free_cells, 24)
  tool.refuses("'Collisions/hedge' (3 tiles); not read, for their type, are 'Actors'",
    "info", castle, "--walls", "Actors")
end)

test("levels are chosen by name or depth, and keep their place in the world", function()
  local cellar = { kind = "grid", width = 4, height = 2, origin_x = 2, origin_y = 2, free_cells = 7, components = 1 }
  equal({ info(castle, "--levels", "cellar"), (info(castle, "--levels", "depth=-1")) }, { cellar, cellar })
  equal(info(castle, "--levels", "Yard", "--levels", "Hall").free_cells, 35)
  tool.refuses("several depths, so 'Hall' and 'Cellar' make no one map",
    "info", castle, "--levels=Hall", "--levels=Cellar")
  tool.refuses("no level fits 'attic'. The levels are 'Hall', 'Yard', 'Cellar'", "info", castle, "--levels", "attic")
  tool.refuses("only an LDtk project has levels", "info", tool.sample("cave.tilemap"), "--levels", "Hall")
  tool.refuses("the levels 'Hall' and 'Cellar' overlap", "info",
    variant("overlap.ldtk", function(project) project.levels[3].worldDepth = 0 end))
end)

test("a linear layout opens one level at a time, at the origin", function()
  for _, layout in ipairs({ "LinearHorizontal", "LinearVertical" }) do
    local row = variant("row.ldtk", function(project) project.worldLayout = layout end)
    local facts, notices = info(row)
    equal(facts.free_cells, 14)
    contains(notices, "so only 'Hall' is opened; --levels chooses from 'Yard', 'Cellar'")
    equal(info(row, "--levels", "Yard"), { kind = "grid", width = 4, height = 6, free_cells = 21, components = 1 })
    tool.refuses("no positions", "info", row, "--levels", "Yard", "--levels", "Hall")
  end
end)

test("of several worlds one is opened", function()
  local worlds = variant("worlds.ldtk", function(project)
    local hall, yard, cellar = check.unpack(project.levels)
    project.worlds = { { identifier = "Above", worldLayout = "Free", levels = { hall, yard } },
      { identifier = "Below", worldLayout = "LinearVertical", levels = { cellar } } }
    project.levels, project.worldLayout = {}, nil
  end)
  local facts, notices = info(worlds)
  equal(facts.free_cells, 35)
  contains(notices, "so only 'Above' is opened; --levels chooses from 'Below'")
  equal({ info(worlds, "--levels", "Below").free_cells, info(worlds, "--levels", "Yard").free_cells }, { 7, 21 })
  tool.refuses("several worlds", "info", worlds, "--levels", "Yard", "--levels", "Cellar")
end)

test("levels that are saved separately open with their project, or alone", function()
  check.run("mkdir", tool.folder .. "/apart")
  local apart = variant("apart.ldtk", function(project)
    for _, level in ipairs(project.levels) do
      local name = "apart/" .. level.identifier .. ".ldtkl"
      if level.identifier ~= "Cellar" then tool.write(name, encode(level)) end
      level.externalRelPath, level.layerInstances = name, nil
    end
  end)
  equal(info(apart), (info(castle)))
  equal(info(tool.folder .. "/apart/Yard.ldtkl", "--walls", "hedge"), (info(castle, "--levels", "Yard")))
  tool.refuses("'apart/Cellar.ldtkl' is not beside the project", "info", apart, "--levels", "Cellar")
  local facts, notices = info(tool.sample("tower.ldtkl"), "--walls", "1")
  equal(facts, { kind = "grid", width = 5, height = 3, free_cells = 13, components = 1 })
  contains(notices, "its values are known only by number")
end)

test("old versions list painted cells and count values from 0, and may end in .json", function()
  local old = variant("old.json", function(project)
    project.defs.layers[2].intGridValues =
      { { identifier = "stone" }, { identifier = "hedge" }, { identifier = "water" } }
    for _, level in ipairs(project.levels) do
      local layer = collisions(level)
      layer.intGrid = {}
      for index, value in ipairs(layer.intGridCsv) do
        if value > 0 then table.insert(layer.intGrid, { coordId = index - 1, v = value - 1 }) end
      end
      layer.intGridCsv, layer.__pxTotalOffsetX, layer.__pxTotalOffsetY = nil, nil, nil
    end
  end)
  equal(cost(old, "0,3", "9,1", "--walls", "stone", "--walls", "hedge"), 15)
  equal(info(old, "--walls", "water").free_cells, 44)
end)

test("only the chosen layers decide the size of a cell", function()
  local fine = variant("fine.ldtk", function(project)
    for _, level in ipairs(project.levels) do
      local layer = { __identifier = "Cracks", __type = "IntGrid", __gridSize = 8, intGridCsv = {},
        __cWid = level.pxWid / 8, __cHei = level.pxHei / 8 }
      for index = 1, layer.__cWid * layer.__cHei do layer.intGridCsv[index] = index == 1 and 1 or 0 end
      table.insert(level.layerInstances, 1, layer)
    end
  end)
  equal(info(fine), (info(castle)))
  local facts, notices = info(fine, "--walls", "walls", "--walls", "Cracks")
  equal({ facts.width, facts.origin_y, facts.free_cells }, { 20, -4, 4 * 35 - 1 })
  contains(notices, "so a cell is 8 pixels wide")
  equal(cost(fine, "13,-4", "12,-4", "--costs", "Cracks:5", "--costs", "Collisions:2"), 5)
end)

test("a shifted layer leaves no way round its walls", function()
  local shifted = variant("shifted.ldtk", function(project)
    local layer = collisions(project.levels[3])
    layer.intGridCsv[6], layer.__pxTotalOffsetY = 1, 3
  end)
  equal(info(shifted, "--levels", "Cellar").components, 2)
end)

test("damage is refused with its cause", function()
  for cause, change in pairs({
    ["layer 'Collisions' is 6 by 4 cells, but has 23 values"] = function(layer) layer.intGridCsv[24] = nil end,
    ["an IntGrid value must be a whole number"] = function(layer) layer.intGridCsv[1] = "wall" end,
    ["the key 'intgridcsv' is missing"] = function(layer) layer.intGridCsv = nil end,
    ["__gridsize must be a whole number from 1"] = function(layer) layer.__gridSize = 0 end,
    ["cells in layers"] = function(layer) layer.__cWid, layer.__cHei = 1e6, 1e6 end,
    ["it has no IntGrid layer"] = function(layer) layer.__type = "Tiles" end,
  }) do
    local damaged = variant("damaged.ldtk", function(project) change(collisions(project.levels[1])) end)
    tool.refuses(cause, "info", damaged, "--levels", "Hall")
  end
  tool.refuses("it spans", "info", variant("far.ldtk", function(project) project.levels[2].worldX = 1600000 end))
  tool.refuses("worldLayout must be", "info", variant("round.ldtk", function(project) project.worldLayout = "O" end))
end)

test("whatever the positions, sizes and offsets, a pixel is blocked where the editor draws a wall", function()
  local seed = 1
  local function below(limit)
    seed = seed * 16807 % 2147483647
    return seed % limit
  end
  local function value_at(level, layer, x, y)
    local column = math.floor((x - level.worldX - layer.__pxTotalOffsetX) / layer.__gridSize)
    local row = math.floor((y - level.worldY - layer.__pxTotalOffsetY) / layer.__gridSize)
    return layer.intGridCsv[row * layer.__cWid + column + 1]
  end
  for round = 1, 20 do
    local project, sides = { worldLayout = "Free", levels = {} }, { 8 + 4 * below(5), 8 + 4 * below(5) }
    for index = 1, 1 + below(3) do
      local level = { identifier = "L" .. index, worldX = 300 * index - 500 + 4 * below(9), worldY = 4 * below(40) - 80,
        pxWid = 60 + below(60), pxHei = 60 + below(60), layerInstances = {} }
      for number, side in ipairs(sides) do
        local x, y = -2 * below(4), -4 * below(3)
        local layer = { __identifier = "Walls" .. number, __type = "IntGrid", __gridSize = side, intGridCsv = {},
          __pxTotalOffsetX = x, __pxTotalOffsetY = y,
          __cWid = math.ceil((level.pxWid - x) / side), __cHei = math.ceil((level.pxHei - y) / side) }
        for cell = 1, layer.__cWid * layer.__cHei do layer.intGridCsv[cell] = below(4) == 0 and 1 or 0 end
        level.layerInstances[number] = layer
      end
      project.levels[index] = level
    end
    local file = tool.write("random.ldtk", encode(project))
    for _ = 1, 8 do
      local level = project.levels[1 + below(#project.levels)]
      local x, y = level.worldX + below(level.pxWid) + 0.5, level.worldY + below(level.pxHei) + 0.5
      local upper, lower = check.unpack(level.layerInstances)
      local blocked = value_at(level, upper, x, y) + value_at(level, lower, x, y) > 0
      local point = x .. "," .. y
      local status = check.run(tool.program, "path", file, "--as=mesh", "--units=pixels", "--from=" .. point,
        "--to=" .. point)
      equal({ round, point, status }, { round, point, blocked and 1 or 0 })
    end
  end
end)

check.finish()
