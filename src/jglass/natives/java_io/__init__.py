"""Natives of `java.io`."""
