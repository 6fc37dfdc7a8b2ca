"""The class loader subsystem: load, verify, link, initialise, resolve."""
