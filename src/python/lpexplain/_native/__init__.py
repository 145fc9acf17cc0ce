"""The compiled module. The engine looks for its CUDA module at ../lib/lpexplain from here."""
