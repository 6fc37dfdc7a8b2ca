"""The natives of `jdk.internal.jimage`."""
