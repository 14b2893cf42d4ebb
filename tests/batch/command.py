"""Runs the command and checks its exit status."""

import json
import signal
import subprocess
from pathlib import Path


class Command:
    def __init__(self, path):
        self.path = path
        self.wrapper = []

    def words(self, arguments):
        """Strings are split at spaces; a Path is one word."""
        words = [*self.wrapper, str(self.path)]
        for argument in arguments:
            words += argument.split() if isinstance(argument, str) else [str(argument)]
        return words

    def __call__(self, *arguments, status=0, **options):
        done = subprocess.run(self.words(arguments), capture_output=True, timeout=300, **options)
        done.lines = done.stderr.decode().splitlines()
        assert done.returncode == status, done.lines
        return done

    def start(self, *arguments, **options):
        return subprocess.Popen(self.words(arguments), **options)

    def start_stoppable(self, *arguments, **options):
        """With its messages in a pipe, and no signal ignored, however the tests were started."""

        def heed_signals():
            for number in (signal.SIGINT, signal.SIGHUP):
                signal.signal(number, signal.SIG_DFL)

        return self.start(*arguments, stderr=subprocess.PIPE, preexec_fn=heed_signals, **options)

    def json(self, *arguments):
        printed = json.loads(self(*arguments, "--json").stdout)
        assert printed["format"] == 1
        return printed

    def copy(self, *arguments, **options):
        """Converts without changing a pixel."""
        return self("gaussian-blur --sigma 0", *arguments, **options)

    def notes(self, *arguments):
        """Copies one file, and returns the notes in its report."""
        (file,) = json.loads(self.copy(*arguments, "--report -").stdout)["files"]
        return set(file["notes"])

    def refuse(self, *arguments, status=1, **options):
        """Returns the one line that the command prints, having checked that no file changed."""
        before = snapshot()
        (line,) = self(*arguments, status=status, **options).lines
        assert snapshot() == before
        return line


def snapshot():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def files_in(folder):
    """All but the records of --resume, which only some file systems need files for."""
    paths = (path for path in Path(folder).rglob("*") if ".linseed-records" not in path.parts)
    return sorted(str(path.relative_to(folder)) for path in paths if path.is_file())
