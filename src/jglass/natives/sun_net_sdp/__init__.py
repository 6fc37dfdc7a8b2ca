"""Natives of `sun.net.sdp`."""
