-- uses: claiming backlogs
-- Takes ready jobs within the queue's limits. Returns how soon to ask again, if at all, and the
-- jobs' ids, records, bodies and errors. If tenants must take turns, it takes none, and adds how
-- many jobs the limits allow, whether a tenant is paused, and the highest priority that has ready jobs.
-- If it can take all of the tenants' jobs, it does, and adds only that they have to be interleaved.
-- ARGV: those of claiming.lua, and whether tenants have limits.

local vacancies, free, nextPermitAt = beginClaim(function() end)
local count = math.min(maxJobs, vacancies, free)
local ofTenants = count > 0 and call('ZCARD', key.tenantjobs) or 0
if count > 0 and (ARGV[9] == '1' or ofTenants > 0) then
  local hasPauses = call('EXISTS', key.pausedtenants)
  if ARGV[9] ~= '1' and hasPauses == 0 and ofTenants + call('ZCARD', key.ready) < count then
    local all = call('ZRANGE', key.ready, 0, -1)
    for _, entry in ipairs(call('ZRANGE', key.tenantjobs, 0, -1)) do
      all[#all + 1] = sub(entry, DUE_ENDS + 1)
    end
    local ids, records, bodies, errors = start(all, true)
    if #ids > 0 then
      call('DEL', key.ready, key.tenantjobs)
      return { false, ids, records, bodies, errors, 1 }
    end
  end
  return { false, {}, {}, {}, {}, count, hasPauses, highestPriority(1000, -1000) }
end

local ids, records, bodies, errors = start(count > 0 and call('ZRANGE', key.ready, 0, count - 1) or {})
if #ids > 0 then
  call('ZREMRANGEBYRANK', key.ready, 0, #ids - 1)
end

local moreIn = false
if #ids >= free then
  moreIn = nextPermitAt - now
elseif #ids < vacancies and call('EXISTS', key.ready) == 1 then
  moreIn = 0
end
return { moreIn, ids, records, bodies, errors }
