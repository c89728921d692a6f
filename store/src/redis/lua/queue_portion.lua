-- Returns whether there was a portion to queue.
return queue_next_portion() and 1 or 0
