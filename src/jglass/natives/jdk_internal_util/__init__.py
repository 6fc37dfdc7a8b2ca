"""The natives of `jdk.internal.util`."""
