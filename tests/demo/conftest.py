from tests.cli.conftest import topseed

__all__ = ["topseed"]
