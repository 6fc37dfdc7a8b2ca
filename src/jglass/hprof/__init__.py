"""Reading and writing heap dumps."""
