"""The live view of `jglass run --watch`."""
