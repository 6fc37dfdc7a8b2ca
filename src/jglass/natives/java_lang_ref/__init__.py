"""The natives of `java.lang.ref`."""
