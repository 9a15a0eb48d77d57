-- In a checkout, the module is where `./dev build` leaves it. A shipped game has it beside its program.
package.cpath = package.cpath .. ";" .. love.filesystem.getSource() .. "/../../../build/release/lib/?.so"

---@param settings table
function love.conf(settings)
  settings.identity = "cairn-valley"
  settings.window.title = "The valley"
  settings.window.width, settings.window.height = 1280, 800
  settings.window.resizable = true
  settings.modules.audio, settings.modules.sound, settings.modules.physics = false, false, false
end
