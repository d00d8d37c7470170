"""Runs `topicstars` so that it dies by SIGKILL on reaching the function named first."""

import os
import pkgutil
import signal
import sys

from topicstars_services.cli import main

if __name__ == "__main__":
    owner, _, name = sys.argv.pop(1).rpartition(".")
    setattr(pkgutil.resolve_name(owner), name, lambda *_: os.kill(os.getpid(), signal.SIGKILL))
    main()
