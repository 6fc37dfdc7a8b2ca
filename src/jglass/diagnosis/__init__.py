"""From a failure, its dump and its history to a verdict."""
