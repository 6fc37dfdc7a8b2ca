"""The natives of `java.lang`."""
