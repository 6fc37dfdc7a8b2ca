"""Natives of `jdk.internal.foreign.abi.fallback`."""
