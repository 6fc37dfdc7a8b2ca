"""The natives of `jdk.internal.misc`."""
