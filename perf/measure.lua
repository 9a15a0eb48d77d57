-- Timing and tables for the Lua benchmarks. It needs LuaJIT and Linux.
local ffi = require "ffi"

ffi.cdef("int malloc_trim(size_t pad);")

local measure = {}

---Microseconds of CPU time an item, for each function: the best of five rounds that take turns.
---@param items any[]
---@param ... fun(item: any)
---@return number ...
function measure.each(items, ...)
  local best = {}
  for _ = 1, 5 do
    for index, run in ipairs({ ... }) do
      local started, passes = os.clock(), 0
      repeat
        for _, item in ipairs(items) do run(item) end
        passes = passes + 1
      until os.clock() - started > 0.05
      best[index] = math.min(best[index] or math.huge, (os.clock() - started) * 1e6 / passes / #items)
    end
  end
  return unpack(best)
end

---Hands freed memory back to the system, so that the next use pays for it afresh.
function measure.release_memory()
  collectgarbage()
  ffi.C.malloc_trim(0)
end

---@return number
function measure.resident_bytes()
  local file = assert(io.open("/proc/self/status"))
  local kilobytes = file:read("*a"):match("VmRSS:%s*(%d+)")
  file:close()
  return kilobytes * 1024
end

---@param ... string|number
function measure.row(...)
  for _, cell in ipairs({ ... }) do
    local layout = type(cell) == "string" and "%16s" or cell >= 100 and "%16.0f" or "%16.2f"
    io.write(layout:format(cell))
  end
  io.write("\n")
  io.flush()
end

---@param title string
---@param ... string
function measure.heading(title, ...)
  print("\n" .. title)
  measure.row(...)
end

return measure
