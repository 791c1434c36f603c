"""The log, and the one way to change it: edit, then replay."""
