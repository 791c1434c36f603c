"""Seasons: their dates, endings and reports."""
