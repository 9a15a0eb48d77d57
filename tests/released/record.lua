-- Records the present build as the release CAIRN_RELEASE, or says what nothing covers and changes nothing.
local here = arg[0]:match("^(.*)/")
package.path = here .. "/?.lua;" .. package.path
local check = require "check"
local native = require "surfaces.native"
local tool = require "tool"

local release = os.getenv("CAIRN_RELEASE") or ""
assert(release:find("^%x%x%x%x%x%x%x+$"), "set CAIRN_RELEASE to the commit that is released")
local draft = here .. "/" .. release

-- In the script, $1 is this folder and $2 the release's.
local function shell(script, ...)
  local status, output, errors = check.run("sh", "-ec", script, "sh", here, draft, ...)
  assert(status == 0, output:gsub("uses [^\n]*\n", "") .. errors)
  return output
end

local function save(name, text) shell('cp "$3" "$2/$4"', tool.write(name, text), name) end

local function lines_of(text)
  local list = {}
  for line in text:gmatch("[^\n]+") do list[#list + 1] = line end
  return list
end

local function play(...) return shell('shift 2; exec "$@"', arg[-1], here .. "/play.lua", ...) end

-- The docs' examples and the two example programs that the docs walk through.
local function freeze_cpp()
  local plugin = tool.write("wavefront.cpp", check.read(tool.root .. "/adapters/plugin/example/wavefront.cpp") .. [[
int main() {
  Registry registry = builtin_registry();
  if (!register_wavefront(registry)) return 1;
  const auto navigator = WaypointNavigator::create(registry, {.search = "wavefront"});
  WaypointGraph& graph = (*navigator)->graph();
  if (!graph.add_node({0, 0}) || !graph.add_node({3, 4}) || !graph.add_edge({0, 1})) return 1;
  Path path;
  if (!has_path((*navigator)->find({End::node(0), End::node(1)}, path)) || path.cost != 5) return 1;
}
]])
  local own_graph = tool.root .. "/adapters/embedding/own_graph.cpp"
  shell('"$3" "$1/../docs/write_cpp.lua" "$2/examples.cc" "$4" "$5"', arg[-1], own_graph, plugin)
  save("examples.cc", (check.read(draft .. "/examples.cc"):gsub("#line %d+ ", "// From ")))
end

-- Returns the transcripts that use each name.
local function record_answers()
  local users = {}
  for _, file in ipairs(lines_of(shell('ls "$2"/*_*.txt'))) do
    for name in play(file, "record"):gmatch("uses ([^\n]+)") do
      users[name] = users[name] or {}
      users[name][file] = true
    end
    play(file) -- An answer that differs from run to run is of no use.
  end
  return users
end

-- A name is covered if a transcript would fail were the name ignored. Returns those that are newly covered.
local function cover(users, lacks)
  local settled, excused, covered = {}, {}, {}
  for _, name in ipairs(lines_of(shell('cat "$1"/*/covered.txt 2>/dev/null || :'))) do settled[name] = true end
  for name in shell('cat "$2/unseen.txt" 2>/dev/null || :'):gmatch("([^\n]-)  +[^\n]+") do excused[name] = true end
  local function matters(name)
    for file in pairs(users[name]) do
      if not pcall(play, file, "without", name) then return true end
    end
  end
  for _, surface in ipairs({ "lua", "tool", "http" }) do
    require("surfaces." .. surface).names(function(name)
      if settled[name] then return end
      settled[name] = true
      if not users[name] then return lacks(name .. " is never used") end
      if not excused[name] and not matters(name) then return lacks(name .. " changes no answer") end
      covered[#covered + 1] = name .. "\n"
    end)
  end
  table.sort(covered)
  return table.concat(covered)
end

-- Each table or note of a baked world begins with a name and a version, which its source declares.
local function find_unstored(lacks)
  local sources = shell([[cd "$1/../.." && grep -rhE 'string_view \w+ = "[a-z ]+ [0-9]+";' modules plugins]])
  local files = shell('cat "$1"/*/stored/*.cairn')
  for tag in sources:gmatch('"(.-)"') do
    if not files:find(tag, 1, true) then lacks("no stored world holds '" .. tag .. "'") end
  end
end

local function record()
  shell('mkdir "$2/stored"; cp "$1"/every/* "$2"; if [ -d "$1/next" ]; then cp -R "$1/next/." "$2"; fi')
  save("samples.sha256", shell('cd "$1/../samples" && sha256sum *'))
  save("declarations.inc", native.c_declarations())
  freeze_cpp()
  local gaps = {}
  local function lacks(gap) gaps[#gaps + 1] = gap end
  save("covered.txt", cover(record_answers(), lacks))
  find_unstored(lacks)
  native.uncovered("tests/released/*", function(name) lacks(name .. " is in no program") end)
  table.sort(gaps)
  assert(#gaps == 0, "add to tests/released/next, since:\n  " .. table.concat(gaps, "\n  "))
end

shell('mkdir "$2"')
local recorded, fault = pcall(record)
shell('rm -rf "$3"', recorded and here .. "/next" or draft)
if not recorded then error(fault, 0) end
print("recorded " .. draft)
