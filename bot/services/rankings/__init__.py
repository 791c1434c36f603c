"""Reading where players stand, and why."""
