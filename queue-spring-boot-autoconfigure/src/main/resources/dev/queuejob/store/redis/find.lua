-- uses: reading
-- Returns a page of jobs by id.
-- ARGV: the most bytes, and then the ids.

return page({ unpack(ARGV, 2) }, tonumber(ARGV[1]))
