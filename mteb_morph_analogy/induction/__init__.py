"""Proposal rules, their authentication, and their senses."""
