"""The runner of the stages, all that touches Faust's private parts, and dead letters."""
