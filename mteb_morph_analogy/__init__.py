"""Morphological analogy benchmarks for MTEB, discovered without supervision."""

from mteb_morph_analogy import hook

hook.install()
