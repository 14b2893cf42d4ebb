"""Where the build and the outside test files are."""

import importlib.util
import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"


@pytest.fixture(scope="session")
def build():
    return Path(os.environ.get("LINSEED_BUILD", ROOT / "build"))


@pytest.fixture(scope="session")
def corpus():
    if not (SHARED / "corpus").is_dir():
        pytest.skip("needs the sample files in ../shared/corpus")
    return SHARED / "corpus"


@pytest.fixture(scope="session")
def reference():
    if not (SHARED / "reference.py").is_file():
        pytest.skip("needs the second opinion in ../shared/reference.py")
    spec = importlib.util.spec_from_file_location("reference", SHARED / "reference.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
