"""Coverage-guided fuzzing with atheris: `python -m tests.fuzz TARGET SECONDS`."""

import pkgutil
import sys
import tempfile
import warnings
from importlib import import_module
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["exactodds"]):
    import exactodds

    # A module that was first imported later, as many are, would give the fuzzer no coverage.
    for module in pkgutil.walk_packages(exactodds.__path__, "exactodds."):
        import_module(module.name)

    from tests.fuzz import targets

name, seconds = sys.argv[1:]
warnings.simplefilter("ignore")
folder = Path(tempfile.mkdtemp(prefix=f"fuzz-{name}-"))
(corpus := folder / "corpus").mkdir()
for index, seed in enumerate(targets.TARGETS[name][1]):
    (corpus / str(index)).write_bytes(seed)
escaped = ("".join(f"\\x{byte:02x}" for byte in word) for word in targets.words_of(name))
(folder / "words").write_text("".join(f'"{word}"\n' for word in escaped))
flags = [
    f"-max_total_time={seconds}",
    "-timeout=30",
    f"-dict={folder}/words",
    f"-artifact_prefix={folder}/",
]
atheris.Setup([sys.argv[0], str(corpus), *flags], lambda data: targets.attempt(name, data) and None)
atheris.Fuzz()
