"""The textbook's experiments, as plain Java programs with claims to check."""
