"""Kernels and the records that they work on, compiled by Numba and loaded by LLVM."""
