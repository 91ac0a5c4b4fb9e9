"""The process that runs the `exactodds` command."""

import atexit
import gc
import io
import signal
import sys


def main() -> None:
    # Flint does not return to Python on Ctrl-C, so let the system end the process.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Python gives None for a stream that was closed, as by `2>&-`.
    sys.stderr = sys.stderr or io.StringIO()
    # A short run makes little garbage, and looking for it slows the imports and the exit.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    from exactodds.cli.main import exactodds

    exactodds(prog_name="exactodds", windows_expand_args=False)


if __name__ == "__main__":
    main()
