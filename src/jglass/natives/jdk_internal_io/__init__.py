"""Natives of `jdk.internal.io`."""
