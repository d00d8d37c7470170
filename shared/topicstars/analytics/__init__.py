"""Figures, changes and alerts, as SQL on DuckDB."""
