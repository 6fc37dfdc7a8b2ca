"""Native code from Python: record layouts, kernel builds, the code cache and the stack switch."""
