std = "lua51+luajit"
max_line_length = 120
-- The language server takes a function for a declaration only if it stands on one line.
files["adapters/lua/types"] = { unused_args = false, max_code_line_length = 130 }
files["tests"] = { globals = { "go", "vmath", "engine", "pathfinder", "io" } }
files["adapters/defold/example"] = {
  globals = { "init", "final", "update", "on_input" },
  read_globals = { "go", "hash", "msg", "pathfinder", "vmath" },
}
files["adapters/love/example"] = { std = "+love" }
files["adapters/fivem/types"] = { allow_defined_top = true, ignore = { "131" } }
files["adapters/fivem/fxmanifest.lua"] = {
  read_globals = { "fx_version", "game", "lua54", "description", "shared_scripts", "server_scripts", "client_scripts" },
}
stds.fivem = {
  read_globals = {
    "AddEventHandler", "CreateThread", "GetConvar", "GetConvarInt", "GetGameTimer", "Limits", "RegisterNetEvent", "Wait",
    "exports",
  },
}
files["adapters/fivem/shared"] = { globals = { "Limits" } }
files["adapters/fivem/server"] = {
  std = "lua54+fivem",
  globals = { "Api", "Saves", "Watchers" },
  read_globals = {
    "Citizen", "IsPlayerAceAllowed", "PerformHttpRequest", "TriggerClientEvent", "TriggerLatentClientEvent",
    "json", "promise", "source",
  },
}
files["adapters/fivem/client"] = {
  std = "lua54+fivem",
  globals = { "Drawing", "Editing", "Rays", "Zone" },
  read_globals = {
    "DisableControlAction", "DrawLine", "DrawMarker", "DrawRect", "GetEntityCoords", "GetGameplayCamCoord",
    "GetGameplayCamRot", "GetShapeTestResult", "IsDisabledControlJustPressed", "IsDisabledControlJustReleased",
    "PlayerPedId", "RegisterCommand", "StartExpensiveSynchronousShapeTestLosProbe", "TriggerEvent",
    "TriggerLatentServerEvent", "TriggerServerEvent",
  },
}
