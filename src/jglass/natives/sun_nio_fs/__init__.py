"""Natives of `sun.nio.fs`: the file system behind `java.nio.file`."""
