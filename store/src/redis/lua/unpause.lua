-- ARGV: thread
unpause(ARGV[1])
return 1
