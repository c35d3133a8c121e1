"""What the hot loops are made of: SIMD numbers, fast functions of them, and threads."""
