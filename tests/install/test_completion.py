"""The Tab key, pressed in real shells."""

import os
import pty
import select
import signal
import subprocess
import time
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).resolve().parents[2] / "data/completion"
SHELLS = {
    "bash": ("bash --norc", f"source '{SCRIPTS}/linseed.bash'"),
    "zsh": ("zsh -f", f"bindkey -e; fpath=('{SCRIPTS}' $fpath); autoload compinit; compinit -uD"),
    "fish": ("fish --no-config", f"source '{SCRIPTS}/linseed.fish'"),
}
LINE_START = "\x01"


class Shell:
    def __init__(self, name, folder, environment):
        program, set_up = SHELLS[name]
        self.answer = folder / ".answer"
        self.pid, self.terminal = pty.fork()
        if self.pid == 0:
            os.chdir(folder)
            os.execvpe(name, program.split(), environment)
        self.ask(f"{set_up}; echo")

    def ask(self, keys):
        """Types a command, and returns the lines that it prints."""
        os.write(self.terminal, f"{keys} >.part; mv .part .answer\r".encode())
        screen, deadline = b"", time.monotonic() + 60
        while not self.answer.exists():
            assert time.monotonic() < deadline, screen
            if select.select([self.terminal], [], [], 0.02)[0]:
                screen += os.read(self.terminal, 4096)
        lines = self.answer.read_text().splitlines()
        self.answer.unlink()
        return lines

    def complete(self, line):
        """The last word after a Tab."""
        return self.ask(f"{line}\t{LINE_START}printf '%s\\n' \x05")[-1]


@pytest.fixture(scope="module")
def environment(build, tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    (home / "my holiday.jpg").touch()
    (home / "linseed/presets").mkdir(parents=True)
    (home / "linseed/presets/damp paint.linseed").write_text("sobel then oil-paint")
    return os.environ | {
        "PATH": f"{build}/batch:{os.environ['PATH']}",
        "HOME": str(home),
        "XDG_CONFIG_HOME": str(home),
        "XDG_DATA_HOME": str(home),
        "TERM": "xterm",
        "LC_ALL": "C.UTF-8",
    }


@pytest.fixture(scope="module", params=SHELLS)
def shell(request, environment):
    started = Shell(request.param, Path(environment["HOME"]), environment)
    yield started
    os.kill(started.pid, signal.SIGKILL)
    os.waitpid(started.pid, 0)


@pytest.mark.parametrize(
    "typed, word",
    [
        ("oil-p", "oil-paint"),
        ("selft", "selftest"),
        ("sobel then gaussian-blur --sigma-", "--sigma-y"),
        ("sobel --direction b", "both"),
        ("sobel --light=l", "--light=linear"),
        ("sobel --device ser", "serial"),
        ("sobel --overw", "--overwrite"),
        ("sobel my", "my holiday.jpg"),
        ("sobel -o my", "my holiday.jpg"),
        ("sobel --report=my", "--report=my holiday.jpg"),
        ("sobel --gain my", "my"),
        ("sobel then damp", "damp paint"),
        ("sheet in.png damp\\ paint --rad", "--radius"),
        ("run damp", "damp paint"),
        ("run 'damp paint' --rad", "--radius"),
        ("run damp\\ paint --rad", "--radius"),
    ],
)
def test_tab_finishes_the_word(shell, typed, word):
    assert shell.complete(f"linseed {typed}") == word


@pytest.mark.parametrize(
    "words, offered",
    [
        (["sobel", "then", "oil-paint", "--ga"], []),
        (["sobel", "--no-i"], ["--no-invert"]),
        (["devices", "--"], ["--json", "--help", "--version"]),
        (["devices", ""], []),
        (["--device", "cpu", "bench", "sob"], ["sobel"]),
        (["sobel", "--gray", "th"], ["then", ":files"]),
        (["sobel", "--", "--"], [":files"]),
        (["sobel", "--format", "w"], ["webp"]),
        (["sobel", "--format", "t"], ["tif", "txt", "tsv"]),
        (["sobel", "--format", "b"], []),
        (["bench", "--fromage", "sob"], ["sobel"]),
        (["nothing", "--rad"], []),
    ],
)
def test_only_what_may_stand_there_is_offered(environment, words, offered):
    said = subprocess.check_output(["linseed", "--complete", *words], env=environment, text=True)
    assert [line.split("\t")[0] for line in said.splitlines()] == offered
