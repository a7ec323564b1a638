"""Words and their vectors: from a file, a corpus or an encoder."""
