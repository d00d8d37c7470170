"""Reviews in files: reading what people have, rating it on every core, and writing results."""
