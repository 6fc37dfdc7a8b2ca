"""Natives of `java.util.prefs`."""
