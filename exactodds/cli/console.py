"""The terminal: its size, progress and warnings on it, and Ctrl-C while files are being written."""

import os
import signal
import sys
import time
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path
from typing import Any, TextIO

from exactodds import limits
from exactodds.cli.terms import in_a_command
from exactodds.formats.terminal import Screen
from exactodds.sentences import warning_text, worded
from exactodds.text import files

_PATIENCE = 0.4
_NARROWEST = 30


def screen_of(stream: TextIO) -> Screen:
    """Text in a pipe is not wrapped, unless COLUMNS asks for it."""
    is_terminal = stream.isatty()
    sized = is_terminal or os.environ.get("COLUMNS", "").isdigit()
    width = _width() if sized else None
    plain = os.environ.get("NO_COLOR") or os.environ.get("TERM", "dumb") == "dumb"
    return Screen(width, stream.encoding or "ascii", is_terminal and not plain)


def _width() -> int:
    # shutil is imported here, as it loads three compression libraries.
    import shutil

    return max(_NARROWEST, shutil.get_terminal_size().columns)


@contextmanager
def _bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Gives `show(done, total)`. The bar appears only on a terminal, once the work drags."""
    if not sys.stderr.isatty():
        yield lambda _done, _total: None
        return
    due = time.monotonic() + _PATIENCE
    bar: Any = None

    def show(done: int, total: int) -> None:
        nonlocal due, bar
        if time.monotonic() < due:
            return
        if bar is None:
            from rich.console import Console
            from rich.progress import Progress

            bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
            stack.enter_context(bar)
            bar.add_task(label, total=total)
            # Ctrl-C ends the process without any cleaning up, so the cursor is never hidden.
            bar.console.show_cursor(True)
        bar.update(bar.task_ids[0], completed=min(done, total), total=total, refresh=True)
        due = time.monotonic() + 0.1

    with ExitStack() as stack:
        yield show


@contextmanager
def progress(label: str, total: int) -> Iterator[Callable[[], None]]:
    """A function to call at each step."""
    steps = count(1)
    with _bar(label) as show:
        yield lambda: show(next(steps), total)


@contextmanager
def watching(label: str) -> Iterator[None]:
    """Show the progress of the outermost loop that runs on the clock."""
    with _bar(label) as show, limits.watched(lambda _what, done, total: show(done, total or 1)):
        yield


@contextmanager
def plain_warnings() -> Iterator[None]:
    """A warning is a sentence on standard error, without Python's file and line."""

    def show(message: Warning | str, *_: Any, **__: Any) -> None:
        screen = screen_of(sys.stderr)
        text = worded(warning_text(message), in_a_command)
        print(screen.safe("\n".join(screen.wrap(f"Warning: {text}"))), file=sys.stderr)

    with warnings.catch_warnings(action="default", category=UserWarning):
        warnings.showwarning = show
        yield


def ticking(pieces: Iterable[bytes], tick: Callable[[], None]) -> Iterator[bytes]:
    for piece in pieces:
        yield piece
        tick()


def write_files(contents: Mapping[Path, Iterable[bytes]]) -> None:
    """Write files with Ctrl-C raising an exception, so that unfinished drafts are removed."""
    abrupt = signal.getsignal(signal.SIGINT) == signal.SIG_DFL
    if abrupt:
        signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        files.write_files(contents)
    finally:
        if abrupt:
            signal.signal(signal.SIGINT, signal.SIG_DFL)
