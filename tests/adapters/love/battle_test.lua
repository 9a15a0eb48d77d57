-- The example game's whole battle, without LÖVE.
local check = require "check"

local folder = assert(os.getenv("CAIRN_SOURCE")) .. "/adapters/love/example/"
package.path = folder .. "?.lua;" .. package.path
local files = {}
_G.love = { filesystem = {
  write = function(name, bytes) files[name] = bytes end,
  read = function(name) return files[name], "there is no " .. name end,
} }
local autopilot, Battle, kinds, Player = require "autopilot", require "battle", require "kinds", require "player"

local function new_player() return Player.new(Battle.new(check.read(folder .. "valley.tmx"))) end

local function play(player, first, last, watch)
  for frame = first, last do
    autopilot.play(player, frame)
    player.battle:update()
    if watch and frame % 20 == 0 then watch(player.battle) end
  end
end

local function check_bodies(battle)
  local units = {}
  for _, unit in pairs(battle.state.units) do
    for _, other in ipairs(units) do
      local apart = math.sqrt((unit.x - other.x) ^ 2 + (unit.y - other.y) ^ 2)
      assert(apart > kinds[unit.kind].radius + kinds[other.kind].radius - 1e-9, "two units overlap")
    end
    units[#units + 1] = unit
    local is_in_a_new_house = #battle.world:find_obstacles(unit.x, unit.y, 0) > 0 and battle.state.tick < 320
    assert(battle.world:is_walkable(unit.x, unit.y) or is_in_a_new_house, "a unit is off the ground")
  end
end

check.test("blue finds the bridge barred, wades the ford and takes the camp", function()
  local player, waded = new_player(), {}
  check.equal(player.battle:known_buildings(), {})
  play(player, 1, 4200, function(battle)
    check_bodies(battle)
    for agent, unit in pairs(battle.state.units) do
      if unit.cost == 2 and kinds[unit.kind].side == "blue" then waded[agent] = unit.kind end
    end
  end)
  local waders = { soldier = 0, giant = 0 }
  for _, kind in pairs(waded) do waders[kind] = waders[kind] + 1 end
  local battle = player.battle
  check.equal({ waders, battle.state.events.link_left }, { { soldier = 240, giant = 6 }, 40 })
  check.equal({ #battle:army("red"), #battle:known_buildings(), player.news }, { 0, 6, "Loaded" })
  assert(#battle:army("blue") > 50)
end)

check.test("a loaded battle goes on as the saved one does", function()
  local player = new_player()
  play(player, 1, 420)
  local twin = Player.new(Battle.load(player.battle:save()))
  play(player, 421, 590)
  play(twin, 421, 590)
  check.tolerance = 0
  check.equal(twin.battle.state, player.battle.state)
end)

check.test("a save that is missing or damaged leaves the battle as it is", function()
  local player = new_player()
  local battle = player.battle
  player:load("missing")
  check.contains(player.news, "there is no missing")
  player:save("cut")
  files.cut = files.cut:sub(1, -100)
  player:load("cut")
  check.contains(player.news, "Not loaded")
  assert(player.battle == battle)
end)

check.finish()
