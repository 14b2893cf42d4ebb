"""Meson runs these tests once for each GIMP whose plug-in it built, named in LINSEED_GIMP."""

import functools
import os

import pytest
from gimp_session import Gimp
from pictures import run_command


@pytest.fixture(scope="session")
def version():
    return int(os.environ["LINSEED_GIMP"])


@pytest.fixture(scope="session")
def gimp(version, build, tmp_path_factory):
    session = Gimp(version, build, tmp_path_factory.mktemp("home"), {})
    yield session
    session.close()


@pytest.fixture
def command(build, tmp_path):
    return functools.partial(run_command, build, tmp_path)
