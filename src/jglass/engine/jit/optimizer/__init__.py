"""From a hot method to machine code: parse and inline into a graph, optimise it, and lower it through LLVM."""
