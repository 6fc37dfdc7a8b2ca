"""The natives of `jdk.internal.reflect`."""
