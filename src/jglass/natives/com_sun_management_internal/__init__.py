"""The natives of `com.sun.management.internal`."""
