"""Everything that touches mteb."""

# Importing mteb registers the tasks, which imports the modules below: none of them may be half loaded by then.
import mteb  # noqa: F401

from mteb_morph_analogy.host.catalog import tasks
from mteb_morph_analogy.models import as_model

__all__ = ["as_model", "tasks"]
