-- The fenced examples of the README and the pages under docs/.
local check = require "check"
local blocks = { root = assert(os.getenv("CAIRN_SOURCE")) }

-- A list of { name, text, blocks }. A block has its language, the words after that, its code and its line.
function blocks.pages()
  local _, listing = check.run("sh", "-c", 'cd "$0" && printf "%s\\n" README.md docs/*.md', blocks.root)
  local pages = {}
  for name in listing:gmatch("[^\n]+") do
    local page = { name = name, text = check.read(blocks.root .. "/" .. name), blocks = {} }
    for start, language, note, code in page.text:gmatch("\n```()(%S*) ?([^\n]*)\n(.-\n)```") do
      local line = select(2, page.text:sub(1, start):gsub("\n", "")) + 2
      table.insert(page.blocks, { language = language, note = note, code = code, line = line })
    end
    pages[#pages + 1] = page
  end
  return pages
end

return blocks
