"""Choosing sections and pairs, the stored format, cards, and other tools' formats."""
