"""From a report to its confirmation."""
