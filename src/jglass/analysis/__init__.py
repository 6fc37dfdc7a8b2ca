"""The object graph of a heap dump: dominators, paths and suspects."""
