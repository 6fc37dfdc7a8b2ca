"""The natives of `java.security`."""
