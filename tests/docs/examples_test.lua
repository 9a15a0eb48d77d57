-- Runs the examples in the docs, and follows their links. docs/development.md says how each kind is checked.
local blocks = require "doc_blocks"
local check = require "check"
local server = require "server"
local tool = require "tool"

local function squeezed(text) return (text:gsub("%s+", "")) end

-- Commands run in a scratch folder that looks like a built checkout.
local function shell(script, ...)
  local status, output, errors = check.run("sh", "-ec", 'cd "$0"; PATH=$PWD/build/release/bin:$PATH; ' .. script,
    tool.folder, ...)
  assert(status == 0, ("%s gave %d: %s"):format(script, status, errors))
  return output
end
shell('mkdir -p build/release/bin; ln -s "$1" build/release/bin/cairn; ln -s "$2/tests" "$2/adapters" .', tool.program,
  blocks.root)

local checkers = {}

function checkers.sh(block)
  local served
  for line in block.code:gmatch("[^\n]+") do
    local folder = line:match("cairn serve (%S+)")
    if folder then
      served = server.start(blocks.root .. "/" .. folder)
    elseif line:find("^curl localhost") then
      check.contains(shell((line:gsub("localhost:%d+", "-q -sf --noproxy '*' " .. served.url))), '"SUCCESS"')
    elseif line:find("^%./dev ") then
      check.contains(shell('"$1/dev" help', blocks.root), "\n  " .. line:match("^%S+ (%S+)") .. " ")
    else
      shell(line)
    end
  end
end

function checkers.json(block) tool.json(0, "info", tool.write("example.json", block.code)) end

-- A page's Lua is one script, with each line in its place. A refused call only logs, so the log must stay empty.
local function run_lua(page)
  local script, lines = 'pathfinder = require "pathfinder" ', 1
  for _, block in ipairs(page.blocks) do
    if block.language == "lua" and block.note == "" then
      script = script .. ("\n"):rep(block.line - lines) .. block.code
      lines = block.line + select(2, block.code:gsub("\n", ""))
    end
  end
  tool.write("example.lua", script)
  local status, _, errors = check.run("sh", "-c", 'cd "$0" && "$1" example.lua', tool.folder, arg[1])
  check.equal({ status, errors }, { 0, "" })
end

-- The words after the language name a tested file that the block is taken from, or say why it cannot run here.
local function check_noted(block)
  if block.note:find("/") then
    local source = squeezed(check.read(blocks.root .. "/" .. block.note))
    for line in block.code:gmatch("%S[^\n]*") do check.contains(source, squeezed(line)) end
  elseif block.language == "lua" then
    assert(loadstring(block.code))
  else
    check.equal(block.language, "sh")
    shell('sh -n -c "$1"', block.code)
  end
end

local function check_links(page)
  for file, anchor in page.text:gsub("```.-```", ""):gsub("`.-`", ""):gmatch("%]%(([^#):]*)#?([^):]*)%)") do
    local path = blocks.root .. "/" .. (file == "" and page.name or page.name:gsub("[^/]*$", "") .. file)
    assert(io.open(path), "a link leads to " .. file):close()
    local found = anchor == ""
    for heading in (found and "" or check.read(path)):gmatch("\n#+ ([^\n]+)") do
      found = found or heading:lower():gsub("[^%w _-]", ""):gsub(" ", "-") == anchor
    end
    assert(found, ("a link leads to %s#%s"):format(file, anchor))
  end
end

local pages = blocks.pages()
for _, page in ipairs(pages) do
  check.test(page.name .. ": links", function()
    check_links(page)
    if page ~= pages[1] then check.contains(pages[1].text, "](" .. page.name .. ")") end
  end)
  check.test(page.name .. ": Lua", function() run_lua(page) end)
  for _, block in ipairs(page.blocks) do
    if block.note ~= "" or not ({ lua = true, cpp = true, text = true })[block.language] then
      server.test(page.name .. ":" .. block.line, function()
        (block.note ~= "" and check_noted or assert(checkers[block.language], "nothing checks this block"))(block)
      end)
    end
  end
end

check.finish()
