"""Setting a ladder up: its settings, events and roles."""
