"""Assembles the parts of the VM, boots it, runs a program and shuts down."""
