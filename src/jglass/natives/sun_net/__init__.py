"""Natives of `sun.net`."""
