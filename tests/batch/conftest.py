"""The command, run in an empty folder with an empty configuration."""

import os

import pytest
from command import Command


@pytest.fixture
def linseed(build, tmp_path, monkeypatch):
    command = Command((build / "batch" / "linseed").resolve())
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    return command


@pytest.fixture
def faults(build, linseed):
    """Preloads runs/faults.c into the command."""
    shim = (build / "tests/batch/runs/libfaults.so").resolve(strict=True)
    linseed.wrapper = ["env", f"LD_PRELOAD={os.environ.get('LINSEED_SANITIZER', '')} {shim}"]
