"""The natives of `jdk.internal.platform`."""
