"""The `schemacomp` command, which is also `python -m schemacomp`."""

import signal
import sys

from ._native import run_command_line


def main() -> None:
    # Python's own handler would put Ctrl-C off until the command had finished.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    run_command_line(["schemacomp", *sys.argv[1:]])


if __name__ == "__main__":
    main()
