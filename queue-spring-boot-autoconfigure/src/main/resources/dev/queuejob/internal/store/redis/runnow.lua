-- uses: changing
-- Makes waiting jobs due, as changing.lua describes.

return changeEach(function(job)
  if isWaiting(job) and job.dueAt > now then
    move(job, nil, now)
    return CHANGED
  end
end)
