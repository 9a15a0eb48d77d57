-- Maps that the editors saved, from the folder that CAIRN_DATA names.
local data = os.getenv("CAIRN_DATA") or ""
if data == "" then return print("SKIPPED: CAIRN_DATA is not set") end

local check = require "check"
local tool = require "tool"

-- Two worlds are the same if they are baked to the same bytes.
local function baked(file, ...)
  local output = tool.folder .. "/same.cairn"
  tool.json(0, "bake", data .. "/tiled/" .. file, "-o", output, ...)
  return check.read(output)
end

check.test("every map opens, or lists layers that it then opens with", function()
  local _, listing = check.run("find", data .. "/tiled", data .. "/defold", "-name", "*.tm[xj]", "-o", "-name",
    "*.json",
    "-o", "-name", "*.tilemap")
  local opened = 0
  for file in listing:gmatch("[^\n]+") do
    local status, _, errors = check.run(tool.program, "info", file)
    if not errors:find("it holds 'tileset', not a Tiled map", 1, true) then
      if status ~= 0 then tool.json(0, "info", file, "--walls", errors:match("The layers are '(.-)' %(") or errors) end
      opened = opened + 1
    end
  end
  check.equal(opened, 28)
end)

check.test("one map in different encodings is one world", function()
  for _, group in ipairs({
    { walls = "Tile Layer 1", "rs-tiled/tiled_csv.tmx", "rs-tiled/tiled_base64.tmx", "rs-tiled/tiled_base64_gzip.tmx",
      "rs-tiled/tiled_base64_zlib.tmx", "rs-tiled/tiled_base64_zstandard.tmx", "rs-tiled/tiled_base64_external.tmx" },
    { walls = "collides", "phaser-navmesh/map.tmx", "phaser-navmesh/map.json" },
    { walls = "navmesh", "phaser-navmesh/map.tmx", "phaser-navmesh/map.json" },
    { walls = "Main Layer", "tileson/ultimate_test.tmx", "tileson/ultimate_test_base64.json" },
  }) do
    for _, kind in ipairs({ "grid", "mesh" }) do
      local first = baked(group[1], "--walls", group.walls, "--as", kind)
      for index = 2, #group do assert(baked(group[index], "--walls", group.walls, "--as", kind) == first,
        group[index]) end
    end
  end
end)

check.test("the walls are as many as the file's text has tiles", function()
  for file, tile in pairs({ ["defold/collisions.tilemap"] = "cell {", ["defold/get_set_tile.tilemap"] = "cell {",
    ["tiled/rs-tiled/tiled_xml.tmx"] = "<tile gid" }) do
    local info = tool.json(0, "info", data .. "/" .. file)
    check.equal(info.width * info.height - info.free_cells, select(2, check.read(data .. "/" .. file):gsub(tile, "")))
  end
end)

check.test("a navmesh of rectangles has their area", function()
  local file, area = data .. "/tiled/phaser-navmesh/map.tmx", 0
  for width, height in check.read(file):match('name="navmesh".*'):gmatch('width="(.-)" height="(.-)"') do
    area = area + width * height
  end
  check.equal(tool.json(0, "info", file, "--walkable", "navmesh", "--as", "mesh", "--units", "pixels").area, area)
end)

check.finish()
