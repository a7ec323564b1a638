"""Candidate rules, their authentication, and their senses."""
