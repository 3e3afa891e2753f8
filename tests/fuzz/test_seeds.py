"""The fuzz targets on their seeds, so that a target that has broken is noticed without atheris."""

import importlib
from pathlib import Path

import pytest

TARGETS = sorted(file.stem for file in Path(__file__).parent.glob("[a-z]*.py") if file != Path(__file__))


@pytest.mark.parametrize("name", TARGETS)
def test_a_target_accepts_its_seeds(name, tmp_path, monkeypatch):
    target = importlib.import_module(f"tests.fuzz.{name}")
    monkeypatch.chdir(tmp_path)
    assert target.SEEDS
    for seed in target.SEEDS:
        target.check(seed)
