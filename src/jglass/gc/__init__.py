"""The collector: young and full collections, references, sizing and the heap verifier."""
