"""Class files, jimage and jars as values."""
