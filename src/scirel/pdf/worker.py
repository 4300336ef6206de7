"""The main function of a conversion worker process."""

import importlib
import logging
import os
import signal
import threading
import time
from multiprocessing.connection import Connection

from scirel.pdf.backends.registry import BACKENDS
from scirel.pdf.conversion import convert_pdf

PARENT_POLL_SECONDS = 0.2


def serve_requests(engine: str, descriptor: int, parent_pid: int) -> None:
    """Reply to each `(path, options)` on the pipe `descriptor` with a `ConversionResult`.

    The first message signals that `engine` has loaded. A `None` after each OCR page is a heartbeat.
    """
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl-C, which must not count as a crash
    threading.Thread(target=_exit_when_orphaned, args=[parent_pid], daemon=True).start()
    logging.disable()  # pdfminer warns about every unusual font and color
    importlib.import_module(BACKENDS[engine].library)  # a broken installation must not be reported as corrupt PDFs
    connection = Connection(descriptor)
    try:
        connection.send("ready")
        while True:
            path, options = connection.recv()
            connection.send(convert_pdf(path, options, on_ocr_page=lambda: connection.send(None)))
    except EOFError, ConnectionError:
        return


def _exit_when_orphaned(parent_pid: int) -> None:
    while os.getppid() == parent_pid:
        time.sleep(PARENT_POLL_SECONDS)
    os._exit(1)
