-- A small strategy game. `--frames N` lets it play itself, and `--picture FILE` then saves its last frame.
local autopilot = require "autopilot"
local Battle = require "battle"
local panel = require "panel"
local paint_scenery = require "scenery"
local Player = require "player"
local View = require "view"

---@type valley.Player, valley.View
local player, view
---@type { frames?: number, picture?: string }
local options = {}
local frame, seconds_owed = 0, 0

---@return love.Transform
local function map_to_window()
  local width, height = love.graphics.getWidth(), love.graphics.getHeight() - panel.HEIGHT
  local scenery = view.scenery
  local scale = math.max(math.min(width / scenery.width, height / scenery.height), 1)
  return love.math.newTransform(width / 2, height / 2, 0, scale, scale, scenery.width / 2, scenery.height / 2)
end

---@return number x
---@return number y
local function pointer() return map_to_window():inverseTransformPoint(love.mouse.getPosition()) end

local function tick()
  local start = love.timer.getTime()
  player.battle:update()
  panel.note_cost(1000 * (love.timer.getTime() - start))
end

---Where nobody watches, an error must end the program, and not wait on LÖVE's blue screen.
---@param message string
local function exit_with(message)
  io.stderr:write(tostring(message), "\n")
  os.exit(1)
end

---@param arguments string[]
function love.load(arguments)
  if #arguments > 0 then love.errorhandler = exit_with end
  for at = 1, #arguments, 2 do
    local name, value = arguments[at], arguments[at + 1]
    if name == "--frames" and value and value:match("^[1-9]%d*$") then
      options.frames = tonumber(value)
      love.window.setVSync(0) -- luacheck: ignore 143
    elseif name == "--picture" and value then
      options.picture = value
    else
      exit_with("Usage: love FOLDER [--frames N [--picture FILE.png]]")
    end
  end
  local map = assert(love.filesystem.read("valley.tmx")) --[[@as string]]
  player, view = Player.new(Battle.new(map)), View.new(paint_scenery(map))
  love.graphics.setBackgroundColor(0.08, 0.09, 0.13)
  love.graphics.setNewFont(14)
end

---@param image love.ImageData
local function write_picture(image)
  local file = assert(io.open(options.picture, "wb"))
  assert(file:write(image:encode("png"):getString()))
  assert(file:close())
end

---@param seconds number
function love.update(seconds)
  if not options.frames then
    seconds_owed = math.min(seconds_owed + seconds, 0.1)
    while seconds_owed > 0 do
      seconds_owed = seconds_owed - 1 / Battle.TICKS
      tick()
    end
    return
  end
  frame = frame + 1
  autopilot.play(player, frame)
  tick()
  if frame ~= options.frames then return end
  print(autopilot.report(player))
  if options.picture then love.graphics.captureScreenshot(write_picture) end
  love.event.quit(0)
end

function love.draw()
  love.graphics.push("all")
  love.graphics.applyTransform(map_to_window())
  view:draw(player)
  love.graphics.pop()
  panel.draw(player)
end

---@param button integer
function love.mousepressed(_, _, button)
  if button == 1 then player:press(pointer()) end
  if button == 2 then player:order(pointer()) end
end

function love.mousemoved() player:drag(pointer()) end

---@param button integer
function love.mousereleased(_, _, button)
  if button == 1 then player:release() end
end

---@param key string
function love.keypressed(key)
  if key == "b" then player.battle:build(pointer()) end
  if key == "f5" then player:save() end
  if key == "f9" then player:load() end
  if key == "escape" then love.event.quit(0) end
end
