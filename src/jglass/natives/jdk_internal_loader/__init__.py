"""The natives of `jdk.internal.loader`."""
