-- C and C++, which the compiler checks. A name counts as covered if a program of some release has it.
local blocks = require "doc_blocks"
local check = require "check"
local native = {}

local function text_of(files)
  return (select(2, check.run("sh", "-c", 'cd "$0" && cat ' .. files, blocks.root)))
end

local function c_headers() return (text_of("adapters/c/include/cairn/*.h"):gsub("/%*.-%*/", "")) end

-- All of cairn.h, in the macros of c_declarations.c.
function native.c_declarations()
  local lines = {}
  local function add(...) lines[#lines + 1] = string.format(...) .. ";\n" end
  local headers = c_headers():gsub("#define (%S+) ([^\n]+)", function(name, value)
    add("CONSTANT(%s, %s)", name, value)
    return ""
  end)
  headers = headers:gsub("%s+", " "):gsub("%b{}", function(body) return (body:gsub(";", "\n")) end)
  for declaration in headers:gmatch(" ?([^;]+);") do
    local struct, members = declaration:match("^typedef struct (%S+) {(.*)}")
    local alias = declaration:match("^typedef .-%(%*([%w_]+)%)") or declaration:match("^typedef .* ([%w_]+)$")
    if struct then
      add("struct old_%s {%s}", struct, (members:gsub("\n", ";")))
      for member in members:gsub("%(%*([%w_]+)%)%b()", "%1"):gsub("%b[]", ""):gmatch("([%w_]+)[,\n]") do
        add("FIELD(%s, %s)", struct, member)
      end
    elseif alias then
      local meaning = declaration:gsub("^typedef ", ""):gsub(" " .. alias .. "$", ""):gsub("%*" .. alias, "*")
      add("TYPE(%s, %s)", alias, meaning)
    elseif declaration:find("^enum {") then
      local value = -1
      for name, given in declaration:gmatch("(CAIRN_[%u_]+) ?=? ?([%d-]*)") do
        value = tonumber(given) or value + 1
        add("CONSTANT(%s, %d)", name, value)
      end
    else
      local result, name, parameters = declaration:match("^(.-) (cairn_[%w_]+)(%b())$")
      add("FUNCTION(%s, %s, %s)", assert(result, "cannot read " .. declaration), name, parameters)
    end
  end
  return table.concat(lines)
end

-- What the docs write with `::`, list in a table's column for C++, or name among the modules' types.
local function cpp_names(add)
  local modules = text_of("$(find modules -name '*.cppm')")
  local function declares(type)
    return modules:find("class " .. type .. " ") or modules:find("struct " .. type .. " ")
  end
  local function add_words(code)
    for word in code:gsub("%b()", ""):gmatch("[%a_][%w_]*") do
      if modules:find("%f[%w_]" .. word .. "%f[^%w_]") then add(word) end
    end
  end
  for _, page in ipairs(blocks.pages()) do
    local internal = page.name == "docs/architecture.md" or page.name == "docs/development.md"
    local prose, column = internal and "" or page.text:gsub("```.-```", ""), nil
    for line in prose:gmatch("([^\n]*)\n") do
      local index = 0
      column = line:find("^|") and column or nil
      for cell in line:gmatch("[^|]+") do
        index = index + 1
        if cell:find("^ C%+%+") then column = index end
        for code in cell:gmatch("`(.-)`") do
          local type = code:find("^%u%w+$") and declares(code)
          local member = code:find("^%u%w+::") and not code:find("^Cairn::") -- That is a CMake target.
          if type or member or index == column then add_words(code) end
        end
      end
    end
  end
end

-- Calls `add` with each name that no program in the folders has. Transcripts cover the C that the Lua module calls.
function native.uncovered(folders, add)
  local function finder(language, files)
    local text = text_of(files):gsub("//[^\n]*", ""):gsub("/%*.-%*/", "")
    return function(name)
      if not text:find("%f[%w_]" .. name .. "%f[^%w_]") then add(language .. " " .. name) end
    end
  end
  local find_in_c = finder("C", "adapters/lua/src/* " .. folders .. "/*.c")
  for name in c_headers():gmatch("(cairn_[%w_]+)%(") do find_in_c(name) end
  cpp_names(finder("C++", folders .. "/*.cc"))
end

return native
