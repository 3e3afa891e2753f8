"""Runs one fuzzer: `python -m tests.fuzz TARGET SECONDS`.

A target is a module with `check(text)`, `SEEDS` and `TOKENS`. A run goes on past a fault, and ends by
printing the shortest input for each place that failed. A hang or a crash is left to libFuzzer to report.
"""

import importlib
import os
import shutil
import sys
import tempfile
import time
import traceback
from pathlib import Path

import atheris

_LONGEST_INPUT = 300


def main(name, seconds):
    with atheris.instrument_imports(include=["gatekit", "gatekit_installer"]):
        target = importlib.import_module(f"tests.fuzz.{name}")
    scratch = Path(tempfile.mkdtemp(prefix="gatekit-fuzz-"))
    (corpus := scratch / "corpus").mkdir()
    for number, seed in enumerate(target.SEEDS):
        (corpus / str(number)).write_text(seed)
    escaped = ("".join(f"\\x{byte:02x}" for byte in token.encode()) for token in target.TOKENS)
    (scratch / "tokens").write_text("".join(f'"{token}"\n' for token in escaped))
    (scratch / "work").mkdir()
    os.chdir(scratch / "work")
    faults, runs, end = {}, 0, time.monotonic() + float(seconds)

    def run(data):
        nonlocal runs
        runs, text = runs + 1, data.decode(errors="ignore")
        try:
            target.check(text)
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            place = f"{frame.filename}:{frame.lineno}"
            if place not in faults or len(text) < len(faults[place][0]):
                faults[place] = text, error
        if time.monotonic() > end:
            for place, (text, error) in faults.items():
                print(f"{place}: {error!r}\n    on {text!r}")
            print(f"{name}: {runs} inputs in {seconds} s, {len(faults)} faults", flush=True)
            shutil.rmtree(scratch)
            os._exit(bool(faults))

    options = [f"-max_len={_LONGEST_INPUT}", f"-dict={scratch}/tokens", "-timeout=20", "-verbosity=0"]
    atheris.Setup([sys.argv[0], str(corpus), *options], run)
    atheris.Fuzz()


main(*sys.argv[1:])
