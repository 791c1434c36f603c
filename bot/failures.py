"""How work that nobody waits for reports its failure."""

from logging import Logger

from db.connection import is_unavailable


def log_failure(log: Logger, what: str, error: Exception) -> None:
    log.error("%s: %r", what, error, exc_info=None if is_unavailable(error) else error)
