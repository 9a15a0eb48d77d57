fx_version "cerulean"
game "gta5"
lua54 "yes"

description "Scans, edits and finds paths on a zone that `cairn serve` holds"

shared_scripts { "shared/limits.lua" }
server_scripts { "server/api.lua", "server/saves.lua", "server/paths.lua", "server/zone.lua", "server/uploads.lua",
  "server/scans.lua", "server/console.lua" }
client_scripts { "client/zone.lua", "client/rays.lua", "client/drawing.lua", "client/editing.lua",
  "client/commands.lua", "client/upload.lua" }
