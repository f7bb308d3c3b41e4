import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_every_package_is_listed_for_the_wheel():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    folders = {
        ".".join(file.parent.relative_to(ROOT).parts)
        for top in ("inspector", "core")
        for file in (ROOT / top).rglob("*.py")
    }
    assert set(listed) == {f"inspector.{n}" if n.startswith("core") else n for n in folders}


def test_the_core_imports_no_ui():
    code = (
        "import importlib, pkgutil, sys, inspector.core as core\n"
        "for found in pkgutil.walk_packages(core.__path__, 'inspector.core.'):\n"
        "    importlib.import_module(found.name)\n"
        "print(sorted({'textual', 'rich', 'click', 'core'} & set(sys.modules)))"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout == "[]\n"
