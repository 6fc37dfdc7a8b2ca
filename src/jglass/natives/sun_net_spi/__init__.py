"""Natives of `sun.net.spi`."""
