"""Natives of `sun.rmi.transport`."""
