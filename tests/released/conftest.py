"""Each folder here was made by the commit that names it, and is never changed."""

import sys
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent / "plugin"))

from gimp_fixtures import *  # noqa: E402, F403

FOLDERS = {"own": HERE / "c264998", "shared": HERE.parents[2] / "shared/released/c264998"}


@pytest.fixture(params=FOLDERS)
def stored(request):
    if not FOLDERS[request.param].is_dir():
        pytest.skip("needs the files in ../shared/released")
    return FOLDERS[request.param]
