"""`jglass.run`: a program runs in a VM of its own, and comes back as values that a notebook can draw."""
