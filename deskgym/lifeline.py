"""A child process that must not outlive its parent, even one that is killed."""

import os
import signal
import threading


def stop_with_parent() -> None:
    """The parent holds the other end of stdin."""

    def watch() -> None:
        while os.read(0, 1024):
            pass
        os.kill(os.getpid(), signal.SIGTERM)

    threading.Thread(target=watch, daemon=True).start()
