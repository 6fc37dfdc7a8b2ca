"""Natives of `jdk.net`."""
