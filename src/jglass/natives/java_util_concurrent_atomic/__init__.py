"""The natives of `java.util.concurrent.atomic`."""
