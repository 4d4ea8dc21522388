"""What the kernels stand on: Numba, SIMD, random numbers and aligned memory."""
