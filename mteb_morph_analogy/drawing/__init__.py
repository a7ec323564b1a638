"""From relations to sections and questions."""
