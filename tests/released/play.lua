-- Plays a transcript, whose name begins with that of its surface.
--   play.lua FILE               fails if an answer differs from the release's
--   play.lua FILE record        writes the answers in, and prints each name that it uses
--   play.lua FILE without NAME  plays as if NAME were accepted and ignored
package.path = arg[0]:gsub("[^/]*$", "?.lua;") .. package.path
local check = require "check"
local tool = require "tool"
local transcript = require "transcript"

local path, mode, ignored = arg[1], arg[2], arg[3]
local release, surface_name = path:match("^(.*)/(%l+)_[^/]*$")
local surface = require("surfaces." .. surface_name)
local words = setmetatable(surface.words, { __index = _G })
words.level, words.write = require "level", tool.write

function words.read(name) return check.read(tool.folder .. "/" .. name) end
function words.has(text, part) return text:find(part, 1, true) ~= nil end
function words.fails(...) return not pcall(...) end
function words.nth(index, ...) return (select(index, ...)) end

-- Gives the bytes that the release had at this step, and puts them in the scratch folder.
function words.stored(name, bytes)
  local kept = release .. "/stored/" .. name
  if mode == "record" then check.run("cp", tool.write(name, bytes), kept) end
  tool.write(name, check.read(kept))
  return words.read(name)
end

if mode then
  surface.watch(function(name)
    if mode == "record" then print("uses " .. name) end
    return name ~= ignored
  end)
end

local function play(step)
  local results = transcript.run(step, words)
  if mode == "record" then
    step.answer = results.count > 0 and transcript.show(results) or nil
  elseif step.answer and not transcript.agrees(results, step.answer) then
    error(("the release gave %s\n  and this gives %s"):format(step.answer, transcript.show(results)), 0)
  end
end

check.run("cp", "-R", tool.sample("."), tool.folder)
local steps, test = transcript.parse(check.read(path)), surface.test or check.test
test(path, function()
  local faults = {}
  for _, step in ipairs(steps) do
    local played, fault = pcall(play, step)
    if not played then faults[#faults + 1] = ("\nline %d: %s\n  %s"):format(step.line, step.code, fault) end
    if ignored and not played then break end
  end
  if #faults > 0 then error(table.concat(faults), 0) end
end)
check.finish()
if mode == "record" then check.run("cp", tool.write("transcript", transcript.format(steps)), path) end
