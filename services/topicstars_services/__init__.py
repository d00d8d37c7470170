"""The services, their store and the command line, built on the `topicstars` library."""
