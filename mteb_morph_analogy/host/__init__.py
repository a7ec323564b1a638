"""Everything that touches mteb. Importing this package alone does not import it."""
