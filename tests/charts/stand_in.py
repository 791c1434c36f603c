"""Takes matplotlib's place in the worker, so that the studio's tests start it quickly."""

import itertools
import os
import pickle
import threading

_drawn = itertools.count(1)


def render(pickled: bytes) -> bytes:
    """Tells which process drew the chart, and how many it has drawn. Some titles make it misbehave."""
    match pickle.loads(pickled).title:
        case "die":
            os._exit(1)
        case "hang":
            threading.Event().wait()
        case "fail":
            raise ValueError("a fault in a drawing")
    return f"{os.getpid()} {next(_drawn)}".encode().ljust(100)
