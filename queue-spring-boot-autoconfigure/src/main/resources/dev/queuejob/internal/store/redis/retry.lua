-- uses: changing
-- Retries dead letters, as changing.lua describes.

return changeEach(function(job)
  if call('ZREM', key.dead, job.id) == 1 then
    revive(job)
    return CHANGED
  end
end)
