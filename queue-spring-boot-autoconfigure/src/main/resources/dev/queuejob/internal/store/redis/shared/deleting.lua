-- uses: discarding unindexing

-- Deletes what is left of jobs once they are out of their list or set. Their journals are left
-- to sweepJournals.
local function delete(ids)
  if call('EXISTS', key.holders, key.terms, key.journal) > 0 then
    local byTerm = {}
    for i, record in ipairs(callWith('HMGET', key.records, ids)) do
      local terms = record and termsIfPlain(record)
      if terms then
        listByTerm(byTerm, ids[i], terms)
      elseif record and (#record > BLANK_LENGTH or string.byte(record, FLAGS_AT) ~= 0) then
        local job = decode(ids[i], record)
        listByTerm(byTerm, job.id, job.terms)
        discardJournal(job)
        if job.ownKey ~= '' and call('HGET', key.holders, job.ownKey) == job.id then
          call('HDEL', key.holders, job.ownKey)
          call('HDEL', key.versions, job.ownKey)
        end
      end
    end
    unindex(byTerm)
  end
  for _, hash in ipairs({ key.records, key.bodies, key.errors, key.progress }) do
    if call('EXISTS', hash) == 1 then
      callWith('HDEL', hash, ids)
    end
  end
end

-- Looks at a batch of the aliases that have gone longest unchecked, deletes those whose job is
-- gone, and returns how many.
local function sweepAliases()
  local aliases, orphans, kept = call('ZRANGE', key.aliasages, 0, BATCH - 1), {}, {}
  for i, id in ipairs(callWith('HMGET', key.aliases, aliases)) do
    local list = id and call('HEXISTS', key.records, id) == 1 and kept or orphans
    list[#list + 1] = aliases[i]
  end
  callWith('HDEL', key.aliases, orphans)
  callWith('ZREM', key.aliasages, orphans)
  callWith('ZADD', key.aliasages, scored(now, kept))
  return #orphans
end
