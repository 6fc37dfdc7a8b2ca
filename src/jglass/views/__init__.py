"""Presentation in the terminal and in HTML."""
