"""Search by words, in any language, on an index that holds only their digests."""
