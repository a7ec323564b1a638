"""Morphological analogy benchmarks for MTEB, discovered without supervision."""
