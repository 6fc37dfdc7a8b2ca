"""A Java virtual machine with glass walls, and a fast heap dump analyser."""
