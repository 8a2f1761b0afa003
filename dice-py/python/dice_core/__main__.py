"""The `dice` command."""

import signal
import sys

from ._native import command


def main() -> int:
    # Ctrl-C ends it at once and with no traceback, as it does the command that Cargo builds.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return command(sys.argv)


if __name__ == "__main__":
    sys.exit(main())
