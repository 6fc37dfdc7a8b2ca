"""Natives of `jdk.internal.platform`."""
