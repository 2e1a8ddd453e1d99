-- uses: record

-- Deletes what is left of finished jobs once they are out of their list or set.
local function delete(ids)
  if call('EXISTS', key.holders) == 1 then
    for i, record in ipairs(callWith('HMGET', key.records, ids)) do
      local ownKey = record and decode(ids[i], record).ownKey or ''
      if ownKey ~= '' and call('HGET', key.holders, ownKey) == ids[i] then
        call('HDEL', key.holders, ownKey)
      end
    end
  end
  for _, hash in ipairs({ key.records, key.bodies, key.errors, key.progress }) do
    if call('EXISTS', hash) == 1 then
      callWith('HDEL', hash, ids)
    end
  end
end

local function deleteDead(ids)
  callWith('ZREM', key.dead, ids)
  delete(ids)
end
