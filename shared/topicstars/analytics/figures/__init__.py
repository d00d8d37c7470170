"""Every figure of the dashboard, the API, the report and the terminal."""
