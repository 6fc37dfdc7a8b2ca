"""The execution engine: bytecodes, their graph, the interpreter and the JIT."""
