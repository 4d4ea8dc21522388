"""What kernels are built with. Start at `compiling.py`; only `simd.py` knows about LLVM."""
