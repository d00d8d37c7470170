"""Finds and names the specific complaints, praise and requests that recur."""
