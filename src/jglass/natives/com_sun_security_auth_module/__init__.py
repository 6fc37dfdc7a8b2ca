"""Natives of `com.sun.security.auth.module`."""
