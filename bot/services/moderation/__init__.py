"""Putting mistakes right."""
