"""The command opens the recipes, presets and reports that users have stored."""

import json
import shutil
import subprocess

import numpy as np
from pictures import assert_same
from PIL import Image


def test_a_recipe_gives_the_picture_that_it_gave(build, stored, tmp_path):
    words = ["run", stored / "chain.linseed", stored / "photo.png", "-o", tmp_path / "out.png"]
    subprocess.run([build / "batch/linseed", *words], check=True)
    assert_same(*(np.asarray(Image.open(p)) for p in (tmp_path / "out.png", stored / "chain.png")))


def test_a_preset_runs_with_its_settings(stored, command, tmp_path, monkeypatch):
    presets = tmp_path / "linseed/presets"
    presets.mkdir(parents=True)
    shutil.copy(stored / "strokes.linseed", presets)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    photo = np.asarray(Image.open(stored / "photo.png"))

    painted = command("run strokes", photo)
    assert_same(painted, command((stored / "strokes.linseed").read_text(), photo))
    assert not np.array_equal(painted, command("brush-strokes", photo))


def test_a_timing_report_opens_whole(build, stored):
    words = [build / "batch/linseed", "bench", "--from", stored / "timing.json", "--json"]
    results = json.loads((stored / "timing.json").read_text())["results"]
    for old, new in zip(
        results, json.loads(subprocess.check_output(words))["results"], strict=True
    ):
        assert old.items() <= new.items()
