"""Reading files, and writing them whole and never over one that was read."""

import io
import os
import signal
import stat
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, Final, Protocol

from exactodds.errors import ExactOddsError, TooLargeError
from exactodds.text.decoding import decode

# Windows has no SIGHUP.
_ENDINGS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
# On Windows, a file that another program has open raises PermissionError too.
_CLOSE_IT = "If it is open in another program, close it there; else check its permissions."


class Files(Protocol):
    """A source of input files. Its errors do not name the file, as the caller does that."""

    def path_of(self, typed: str | os.PathLike[str], folder: Path = Path()) -> Path:
        """The path that was typed, taken from `folder`."""

    def exists(self, path: Path) -> bool: ...

    def is_file(self, path: Path) -> bool: ...

    def opened(self, path: Path) -> BinaryIO: ...

    def read_bytes(self, path: Path, most_bytes: int) -> bytes:
        try:
            with self.opened(path) as file:
                data = file.read(most_bytes + 1)
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", None) or error
            is_held = isinstance(error, PermissionError) and self.is_file(path)
            fix = _CLOSE_IT if is_held else "Check the path."
            raise ExactOddsError(f"cannot be read ({reason}).", fix) from None
        if len(data) > most_bytes:
            cause = f"is over the limit of {most_bytes // 2**20} MB."
            raise TooLargeError(cause, "Split or trim it.")
        return data

    def read_text(self, path: Path, most_bytes: int) -> str:
        """A file's text with plain newlines."""
        return decode(self.read_bytes(path, most_bytes))


class Disk(Files):
    """The file system. Each of the `outputs` to come must be writable, and must not be read."""

    def __init__(self, outputs: Iterable[Path] = ()) -> None:
        self.outputs = tuple(outputs)
        for path in self.outputs:
            _check_replaceable(path)

    def path_of(self, typed: str | os.PathLike[str], folder: Path = Path()) -> Path:
        return folder / os.path.expanduser(os.fspath(typed).replace("\0", "?"))

    def exists(self, path: Path) -> bool:
        return os.path.exists(path)

    def is_file(self, path: Path) -> bool:
        return os.path.isfile(path)

    def opened(self, path: Path) -> BinaryIO:
        self.check_not_an_output(path)
        return path.open("rb")

    def check_not_an_output(self, path: Path) -> None:
        for output in self.outputs:
            if would_replace(output, path):
                raise ExactOddsError(
                    f"is an input, and writing {output} would replace it.",
                    "Write to another name or folder.",
                )


class Supplied(Files):
    """Files that stand in for the disk, each known by its `bare_name`."""

    def __init__(self, contents: Mapping[str, bytes]) -> None:
        self._contents = contents

    def path_of(self, typed: str | os.PathLike[str], folder: Path = Path()) -> Path:
        return Path(bare_name(os.fspath(typed)))

    def exists(self, path: Path) -> bool:
        return str(path) in self._contents

    def is_file(self, path: Path) -> bool:
        return self.exists(path)

    def opened(self, path: Path) -> BinaryIO:
        if not self.exists(path):
            raise FileNotFoundError("it is not among the files that are open")
        return io.BytesIO(self._contents[str(path)])


DISK: Final = Disk()


def bare_name(typed: str) -> str:
    """A path's last part, which can reach no folder."""
    return typed.replace("\\", "/").replace("\0", "?").rpartition("/")[2].lstrip("~")


def located(typed: str | os.PathLike[str]) -> Path:
    """A path that leads to the same file after the working folder has changed."""
    return Path(os.path.expanduser(typed)).absolute()


def would_replace(output: Path, path: Path) -> bool:
    """Whether writing `output` loses the file at `path`, by whatever name or link."""
    # An output that does not exist yet is no input.
    with suppress(OSError, ValueError):
        return path.is_file() and path.samefile(_target(output))
    return False


def _target(path: Path) -> Path:
    """The file that a write would replace. A link is followed, so that it stays a link."""
    return Path(os.path.realpath(path))


def _check_replaceable(path: Path) -> None:
    target = _target(path)
    if os.path.isdir(target):
        raise ExactOddsError(f"Cannot write {path}: it is a folder.", "Name a file.")
    # Renaming a draft over a file ignores the file's permissions, and so does root.
    if os.path.isfile(target) and not (
        target.stat().st_mode & stat.S_IWUSR and os.access(target, os.W_OK)
    ):
        raise ExactOddsError(
            f"Cannot write {path}: it is read-only.", "Make it writable, or write somewhere else."
        )


def write_files(contents: Mapping[Path, Iterable[bytes]]) -> None:
    """Replace the files only once all of them are written, so a failure leaves the old ones."""
    path = Path()
    try:
        with _drafts() as drafts:
            for path, chunks in contents.items():
                _check_replaceable(path)
                written = path
                # A device or pipe cannot be replaced.
                if path.is_file() or not path.exists():
                    written = _target(path).with_name(f".{os.urandom(8).hex()}.exactodds.tmp")
                    drafts[written] = _target(path)
                with written.open("wb") as file:
                    if written in drafts and drafts[written].exists():
                        written.chmod(drafts[written].stat().st_mode)
                    file.writelines(chunks)
            for draft, path in drafts.items():
                _replace(draft, path)
    except (FileNotFoundError, NotADirectoryError, PermissionError) as error:
        raise ExactOddsError(
            f"Cannot write {path}: {error.strerror}.", "Name a folder that exists and is writable."
        ) from None


def _replace(draft: Path, path: Path) -> None:
    """Rename a draft over its file. They share a folder, so a refusal is about the file itself."""
    try:
        draft.replace(path)
    except PermissionError as error:
        raise ExactOddsError(f"Cannot write {path}: {error.strerror}.", _CLOSE_IT) from None


@contextmanager
def _drafts() -> Iterator[dict[Path, Path]]:
    """Each draft and its target. Drafts are removed on leaving, or if the process is terminated."""
    drafts: dict[Path, Path] = {}

    def remove() -> None:
        for draft in drafts:
            with suppress(OSError):
                draft.unlink()

    def remove_and_end(number: int, _frame: object) -> None:
        remove()
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    # Only the main thread may set a handler, and a program's own handler is left alone.
    in_main = threading.current_thread() is threading.main_thread()
    fatal = [each for each in _ENDINGS if in_main and signal.getsignal(each) == signal.SIG_DFL]
    for number in fatal:
        signal.signal(number, remove_and_end)
    try:
        yield drafts
    finally:
        remove()
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)
