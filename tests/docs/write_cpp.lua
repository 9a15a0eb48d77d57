-- Joins the C++ examples of the docs into one program: write_cpp.lua FILE [PROGRAM...]
-- An example is a whole `main`, or statements that go on from those before them on its page.
local blocks = require "doc_blocks"
local check = require "check"
local includes, functions, calls = { "#include <cstdio>", "#include <span>" }, {}, {}

local function add_function(page, code)
  local space = "example_" .. #functions + 1
  functions[#functions + 1] = ("namespace %s {\n%s}\n"):format(space, code)
  calls[#calls + 1] = ('  if (%s::run() != 0) return std::puts("%s failed"), 1;\n'):format(space, page.name)
end

local pages = blocks.pages()
for index = 2, #arg do
  local program = { language = "cpp", note = "", line = 1, code = check.read(arg[index]) }
  pages[#pages + 1] = { name = arg[index]:match("[^/]*$"), blocks = { program } }
end

for _, page in ipairs(pages) do
  local statements = {}
  for _, block in ipairs(page.blocks) do
    if block.language == "cpp" and block.note == "" then
      local code = ('#line %d "%s"\n'):format(block.line, page.name) .. block.code:gsub("import [%w.]+;", "")
        :gsub("#include <.->", function(include)
          includes[#includes + 1] = include
          return ""
        end)
      local whole, mains = code:gsub("int main%(%) {(.*)}", "int run() {%1return 0; }")
      if mains > 0 then add_function(page, whole) else statements[#statements + 1] = code end
    end
  end
  if #statements > 0 then add_function(page, "int run() {\n" .. table.concat(statements) .. "return 0; }\n") end
end

assert(#calls > 0, "the docs have no C++ examples")
local file = assert(io.open(arg[1], "w"))
assert(file:write(table.concat(includes, "\n"), "\nimport cairn;\nimport cairn.formats;\n", table.concat(functions),
  "int main() {\n", table.concat(calls), "}\n"))
file:close()
