"""Everything on one machine with no Docker: the servers, and the supervisor behind `up`."""
