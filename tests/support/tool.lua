-- Runs the cairn program, whose path is in CAIRN, on files in a scratch folder.
local check = require "check"
local json = require "json"

local tool = { program = assert(os.getenv("CAIRN")), root = assert(os.getenv("CAIRN_SOURCE")) }
tool.folder = arg[0]:match("([^/]*/?[^/]+)%.lua$"):gsub("/", " ") .. " files é"
check.run("rm", "-rf", tool.folder)
check.run("mkdir", tool.folder)

function tool.sample(name) return tool.root .. "/tests/samples/" .. name end

-- One of the tool's tests' own files, which are no samples of a format.
function tool.fixture(name) return tool.root .. "/tests/adapters/cli/files/" .. name end

function tool.write(name, text)
  local path = tool.folder .. "/" .. name
  local file = assert(io.open(path, "wb"))
  file:write(text)
  file:close()
  return path
end

-- Returns the JSON that a command prints, after checking its exit status.
function tool.json(expected_status, command, ...)
  local status, output, errors = check.run(tool.program, command, "--json", ...)
  assert(status == expected_status, ("exit status %d, not %d: %s"):format(status, expected_status, errors))
  return json.decode(output), errors
end

function tool.refuses(cause, ...)
  local status, output, errors = check.run(tool.program, ...)
  check.contains(errors, cause)
  check.equal({ status, output }, { 2, "" })
end

return tool
