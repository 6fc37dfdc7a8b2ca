"""The runtime data areas and their limits."""
