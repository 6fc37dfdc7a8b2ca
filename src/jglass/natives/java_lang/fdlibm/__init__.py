"""Kernels that give the results of Sun's fdlibm 5.3 to the last bit, as `StrictMath` must.

The coefficients, the ranges and the order of the operations are therefore fdlibm's: do not simplify a formula.
"""
