"""The textbook's experiments: each is a plain Java program, and claims that are checked against what it did."""
