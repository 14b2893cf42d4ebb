"""oilify beside the real gegl:oilify."""

import subprocess

import numpy as np
import pytest
from PIL import Image


@pytest.mark.parametrize(
    ("photo", "radius", "levels", "exponent"),
    [("astronaut.png", 4, 128, 8), ("coffee.png", 8, 128, 8), ("gravel.png", 7, 20, 3)],
)
def test_oilify_paints_what_gegl_paints(build, corpus, tmp_path, photo, radius, levels, exponent):
    # Saved afresh, with no colour chunks, so that both take it as sRGB.
    source, ours, theirs = (tmp_path / name for name in ("in.png", "ours.png", "theirs.png"))
    Image.fromarray(np.array(Image.open(corpus / "photos" / photo).convert("RGB"))).save(source)
    settings = [f"--radius={radius}", f"--levels={levels}", f"--exponent={exponent}"]
    subprocess.run(
        [build / "batch" / "linseed", "oilify", *settings, source, "-o", ours], check=True
    )
    properties = [f"mask-radius={radius}", f"intensities={levels}", f"exponent={exponent}"]
    saving = ["gegl:png-save", f"path={theirs}", "bitdepth=8"]
    subprocess.run(
        ["gegl", source, "-o", tmp_path / "unused.png", "--", "gegl:oilify", *properties, *saving],
        check=True,
    )

    inner = np.s_[radius:-radius, radius:-radius, :3]
    apart = np.array(Image.open(ours), int)[inner] - np.array(Image.open(theirs), int)[inner]
    assert np.mean(abs(apart) <= 1) >= 0.999
