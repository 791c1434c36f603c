"""Worker processes, for work that would hold the interpreter lock and so stall the event loop."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager


def new_worker() -> ProcessPoolExecutor:
    # A fork would copy the bot's sockets, threads and database handles.
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _start)


def interrupt_worker(pool: ProcessPoolExecutor) -> None:
    for process in list(pool._processes.values()):
        process.terminate()


def end_worker(pool: ProcessPoolExecutor, *, wait: bool = False) -> None:
    # It holds nothing worth saving and may be stuck. `kill_workers` needs Python 3.14.
    for process in list(pool._processes.values()):
        process.kill()
    pool.shutdown(wait=wait)


@contextmanager
def interrupts_held() -> Iterator[None]:
    """A worker started in here inherits the mask, which keeps Ctrl-C from it while it is still loading."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start() -> None:
    # Ctrl-C reaches the whole process group, and it is for the bot to end its worker.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Nothing here multiplies large matrices, so numpy need not start a thread for each core.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    # The threads that pass jobs and results along would otherwise wait 5 ms for each of their steps.
    sys.setswitchinterval(0.0005)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
