-- Writes out every string that a script can reach from its globals. The probe
-- calls it with the two halves of a marker, which it must then find whole.
return (function(first, second)
  probeMarker = first .. second
  local seen, texts = {}, {}
  local function visit(value)
    if type(value) == "string" then
      texts[#texts + 1] = value:gsub("[^ -~]", " ") -- the app cuts a result at a NUL
    elseif type(value) == "table" and not seen[value] then
      seen[value] = true
      for key, item in next, value do
        visit(key)
        visit(item)
      end
      visit(getmetatable(value))
    end
  end
  visit(_G)
  return first .. "-done " .. table.concat(texts, " ")
end)
