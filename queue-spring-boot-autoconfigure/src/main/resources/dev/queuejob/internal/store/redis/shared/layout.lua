-- A job's entry in the hash of records, which JobRecord.java reads too, and its entries in the sets.

local WAITING, BLOCKED, RUNNING, STOPPING, SUCCEEDED, DEAD, CANCELLED = 'W', 'B', 'R', 'X', 'S', 'D', 'C'
local NO_CLAIM = '\0\0\0\0\0\0\0\0'

-- The head (state, claim, start, finish) comes first, so that claiming a job and
-- completing it can swap the head without decoding the rest.
local HEAD, CLAIM_ENDS, HEAD_ENDS, PLACE_BEGINS = '>c1c8dd', 9, 25, 52
local LAYOUT = '>c1c8ddhddI4BI3dHc0Hc0'

-- A record's flags spare the jobs that have no journal and no watchers any command for those.
local FLAGS_AT, HAS_JOURNAL, WATCHED, WOKEN, HAS_RESULT, SHARES_WATCHER = 48, 1, 2, 4, 8, 16

-- A record ends in a tail only if its job has an expiry, a reason or index terms. A job
-- that has a tenant has a term for it, and the tenant's key ends its tail.
local TAIL, TERM_LENGTH, NEVER = '>dc1Hc0Bc0', 8, math.huge
local REQUESTED, REPLACED, EXPIRED, SUSPENDED = '-', 'R', 'E', 'S'

local function tail(expiresAt, reason, terms, tenant)
  local isEmpty = expiresAt == NEVER and reason == REQUESTED and terms == ''
  return isEmpty and '' or struct.pack(TAIL, expiresAt, reason, #terms, terms, #tenant, tenant)
end

-- Reads the options of a run of new jobs, as Enqueues.java writes them. Returns how many jobs
-- share them, their priority, due time, expiry, terms and tenant, and where the next options begin.
local function readOptions(options, at, now)
  local size, priority, isDelay, due, isLifetime, expiry, terms, tenant, beyond =
    struct.unpack('>HhBdBdHc0Bc0', options, at)
  return size, priority, isDelay * now + due, isLifetime * now + expiry, terms, tenant, beyond
end

-- Adds a job's entries in the index of terms to a list, each after the score if there is one.
local function addEntries(list, id, terms, score)
  local last = #list
  for at = 1, #terms, TERM_LENGTH do
    if score then
      last = last + 1
      list[last] = score
    end
    last = last + 1
    list[last] = string.sub(terms, at, at + TERM_LENGTH - 1) .. id
  end
  return list
end

-- Priority above the due millisecond, exact in a score until the year 2248. Ids break ties.
local PRIORITY_STEP = 2 ^ 43

local function rank(priority, dueAt)
  return -priority * PRIORITY_STEP + math.floor(dueAt / 1000)
end

-- The ready jobs that have a tenant share a sorted set of their own, whose members sort by priority,
-- tenant, due millisecond and id. So one probe leads from a tenant to the next.
local TENANT_ENDS, DUE_ENDS = 26, 32

local function backlogOf(priority, tenant)
  return struct.pack('>H', 1000 - priority) .. tenant
end

local function backlogEntry(backlog, dueAt, id)
  return backlog .. struct.pack('>I6', math.max(0, math.floor(dueAt / 1000))) .. id
end
