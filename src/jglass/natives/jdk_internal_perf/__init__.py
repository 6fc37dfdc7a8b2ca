"""The natives of `jdk.internal.perf`."""
