-- The command line. Its names come from --help: each command, and each option of each.
local check = require "check"
local json = require "json"
local tool = require "tool"
local surface = { words = {} }
local heeds

local function help(...) return (select(2, check.run(tool.program, ...))) end

-- For each command, the set of its options.
function surface.words.commands()
  local commands = {}
  for command in help("--help"):lower():match("subcommands:(.-\n)\n"):gmatch("\n  (%l+)") do
    commands[command] = {}
    for line in help(command, "--help"):gmatch("\n +(%-%a?,? *%-[%l-]+)") do
      for option in line:gmatch("%-[%l-]+") do commands[command][option] = true end
    end
  end
  return commands
end

-- The options of `info` say how a world is opened, and are the same for every command that opens one.
local opening
local function name_of(command, option)
  opening = opening or surface.words.commands().info
  local shared = option == "--json" or option == "--plugin" or opening[option] and command ~= "serve"
  return shared and option or command .. " " .. option
end

function surface.names(add)
  for command, options in pairs(surface.words.commands()) do
    for option in pairs(options) do
      if option:find("^%-%-") and option ~= "--help" then add(name_of(command, option)) end
    end
    add("cairn " .. command)
  end
end

function surface.watch(judge) heeds = judge end

-- The words of a line, in which an option is written --name=value.
function surface.arguments(line)
  local command, words = line:match("%S+"), {}
  assert(not heeds or heeds("cairn " .. command))
  for word in line:gmatch("%S+") do
    local option = heeds and word:match("^%-%-[%l-]+")
    if not option or heeds(name_of(command, option)) then words[#words + 1] = word end
  end
  return unpack(words)
end

-- Runs in the scratch folder. Gives the JSON that is printed, with the exit status as `exit`.
function surface.words.cairn(line)
  local status, output = check.run("sh", "-c", 'cd "$0" && exec "$@"', tool.folder, tool.program,
    surface.arguments(line .. " --json"))
  local answer = output:find("^{") and json.decode(output) or {}
  answer.exit = status
  return answer
end

return surface
