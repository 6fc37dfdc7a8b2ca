"""Natives of `java.net`."""
