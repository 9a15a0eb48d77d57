---@meta
-- What the resource uses of FiveM, for the Lua language server. The game does not load this file.

---@class GamePoint
---@field x number
---@field y number
---@field z number

---@class NodeRecord
---@field Id integer
---@field Position { X: number, Y: number, Z: number }
---@field Connections integer[]
---@field GridPosition { Item1: integer, Item2: integer }?

---@type fun(value: string|string[])
fx_version = nil
---@type fun(value: string|string[])
game = nil
---@type fun(value: string|string[])
lua54 = nil
---@type fun(value: string|string[])
description = nil
---@type fun(value: string|string[])
shared_scripts = nil
---@type fun(value: string|string[])
server_scripts = nil
---@type fun(value: string|string[])
client_scripts = nil

--- The player whose event is being handled, until the handler first waits.
---@type integer
source = nil

---@type { encode: (fun(value: any): string), decode: fun(text: string): any }
json = nil

---@type { new: fun(): { resolve: fun(self: any, value: any) } }
promise = nil

---@type { Await: fun(promise: any): any }
Citizen = nil

---@type fun(name: string, run: function)
exports = nil
---@type fun(name: string, run: function)
AddEventHandler = nil
---@type fun(name: string, run: function)
RegisterNetEvent = nil

---@type fun(name: string, run: fun(source: integer, words: string[]), restricted: boolean)
RegisterCommand = nil

---@type fun(name: string, ...: any)
TriggerEvent = nil
---@type fun(name: string, ...: any)
TriggerServerEvent = nil
---@type fun(name: string, ...: any)
TriggerLatentServerEvent = nil
---@type fun(name: string, ...: any)
TriggerClientEvent = nil
---@type fun(name: string, ...: any)
TriggerLatentClientEvent = nil

---@type fun(run: function)
CreateThread = nil

---@type fun(milliseconds: number)
Wait = nil

---@type fun(): integer
GetGameTimer = nil
---@type fun(): integer
PlayerPedId = nil

---@type fun(name: string, preset: string): string
GetConvar = nil

---@type fun(name: string, preset: integer): integer
GetConvarInt = nil

---@type fun(player: string, permission: string): boolean
IsPlayerAceAllowed = nil

---@alias HttpCallback fun(status: integer, body: string?, headers: table, failure: string?)
---@type fun(url: string, done: HttpCallback, method: string, body: string, headers: table, options: table)
PerformHttpRequest = nil

---@type fun(entity_or_order: integer?): GamePoint
GetEntityCoords = nil
---@type fun(entity_or_order: integer?): GamePoint
GetGameplayCamCoord = nil
---@type fun(entity_or_order: integer?): GamePoint
GetGameplayCamRot = nil

---@type fun(...: number): integer
StartExpensiveSynchronousShapeTestLosProbe = nil

---@type fun(test: integer): integer, integer|boolean, GamePoint, GamePoint
GetShapeTestResult = nil

---@type fun(pad: integer, control: integer, disable: boolean?): boolean
DisableControlAction = nil
---@type fun(pad: integer, control: integer, disable: boolean?): boolean
IsDisabledControlJustPressed = nil
---@type fun(pad: integer, control: integer, disable: boolean?): boolean
IsDisabledControlJustReleased = nil

---@type fun(...: number|boolean|nil)
DrawMarker = nil
---@type fun(...: number|boolean|nil)
DrawLine = nil
---@type fun(...: number|boolean|nil)
DrawRect = nil
