"""The dashboard, its JSON API, and the report that needs no server."""
