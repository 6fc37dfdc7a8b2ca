"""Natives of `java.util`."""
