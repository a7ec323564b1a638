"""Opening and writing files, delimited tables, CoNLL-U, escaping, and Hub ids."""
