"""The stream: one runner, and the stages that it runs."""
