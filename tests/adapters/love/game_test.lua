-- The example game in LÖVE itself, on a virtual screen, and the rock.
local check = require "check"

for _, program in ipairs({ "love", "xvfb-run", "luarocks" }) do
  if check.run("sh", "-c", "command -v " .. program) ~= 0 then return print("SKIPPED: there is no " .. program) end
end
local tool = require "tool"

local folder = select(2, check.run("realpath", tool.folder)):gsub("\n$", "")

local function love(...)
  return check.run("env", "XDG_DATA_HOME=" .. folder, "xvfb-run", "--auto-servernum", "--server-args",
    "-screen 0 1280x800x24", "love", tool.root .. "/adapters/love/example", ...)
end

check.test("the game plays itself, through a save and a load", function()
  local status, output, errors = love("--frames", 700, "--picture", folder .. "/last.png")
  assert(status == 0 and not errors:find("pathfinder"), errors)
  local report = {}
  for name, value in output:gmatch("(%S+) (%S+)\n") do report[name] = tonumber(value) or value end
  -- The load takes one tick back.
  check.equal({ report.ticks, report.news, report.known_buildings }, { 699, "Loaded", 6 })
  assert(report.blue > 250 and report.red > 100 and report.blocked > 0 and report.link_left > 20, output)
  local picture = check.read(folder .. "/last.png")
  assert(picture:sub(2, 4) == "PNG" and #picture > 200000, "a blank picture would be smaller")
end)

check.test("a wrong argument ends it with its usage", function()
  local status, output, errors = love("--frames", "many")
  check.equal(status, 1)
  check.contains(output .. errors, "Usage")
end)

check.test("the rock installs a module that loads", function()
  -- This stands in for the build, which has run already.
  tool.write("dev", '#!/bin/sh\n[ "$1" = lua ] && install -D "$MODULE" build/release/lib/pathfinder.so\n')
  local status, output, errors = check.run("env", "MODULE=" .. package.searchpath("pathfinder", package.cpath),
    "sh", "-ec", 'cd "$0"; chmod +x dev; unset LUA_PATH LUA_CPATH; luarocks --lua-version 5.1 --tree rocks make "$1"',
    folder, tool.root .. "/adapters/love/cairn-pathfinder-dev-1.rockspec")
  assert(status == 0, output .. errors)
  check.equal({ check.run("env", "LUA_CPATH=" .. folder .. "/rocks/lib/lua/5.1/?.so", arg[-1], "-e",
    'io.write(require("pathfinder").new_grid({ width = 9, height = 1 }):find_cost(0, 0, 8, 0) + 0)') }, { 0, "8", "" })
end)

check.finish()
