"""What the fuzzers share: a scratch home, an instrumented package, and libFuzzer's options."""

import importlib
import os
import pkgutil
import sys
import tempfile
from pathlib import Path

import atheris

from tests.isolation import environment_for

_DEFAULTS = ("-max_total_time=60", "-timeout=60", "-print_final_stats=1")


def instrument(*packages):
    """Call it before anything else imports them."""
    with atheris.instrument_imports(include=["inspector"]):
        for name in packages:
            for found in pkgutil.walk_packages(importlib.import_module(name).__path__, f"{name}."):
                importlib.import_module(found.name)


def scratch():
    """A new home folder and a project in it. libFuzzer's exit leaves them behind."""
    home = Path(tempfile.mkdtemp(prefix="inspector-fuzz-")).resolve()
    environment = environment_for(home)
    os.environ.clear()
    os.environ.update(environment)
    (project := home / "shop").mkdir()
    return home, project


def fuzz(check, *options):
    """Options on the command line come last, and so win."""
    atheris.Setup([sys.argv[0], *_DEFAULTS, *options, *sys.argv[1:]], check)
    atheris.Fuzz()
