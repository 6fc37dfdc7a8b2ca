"""Natives of `sun.net.dns`."""
