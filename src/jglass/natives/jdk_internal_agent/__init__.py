"""Natives of `jdk.internal.agent`."""
