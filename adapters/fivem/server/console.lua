-- Says in the server's console whether the path server answers, so that a wrong address or token shows at once.
CreateThread(function()
  -- The list loads no world.
  local listing, message = Api.fetch("GET", "/v1/worlds")
  if Api.url():lower():find("^https:") then
    Api.log("The game checks no https certificate, so keep the path server on this machine or a trusted network.")
  end
  if not listing then return Api.log("Not ready: " .. message .. ".") end
  for _, world in ipairs(listing.worlds) do
    if world.name == Api.zone() then return Api.log("Ready, with the zone " .. world.name .. ".") end
  end
  Api.log("Ready. There is no zone " .. Api.zone() .. " yet; /setupzone makes it.")
end)
