"""Natives of `java.nio`."""
