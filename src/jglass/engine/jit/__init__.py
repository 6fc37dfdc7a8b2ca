"""The optimising compiler. This package runs in the VM; `optimizer` runs in a worker process. See docs/jit.md."""
