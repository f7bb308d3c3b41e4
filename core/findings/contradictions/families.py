"""Tools that do the same job, so that a project has one of each family."""

import re
from dataclasses import dataclass
from functools import cache

from inspector.core.shell import Invocation

_RUNNERS = re.compile(
    r"(?:npx|bunx|uvx|(?:pnpm|yarn)(?: exec| dlx)?|(?:uv|poetry) run|python[\d.]* -m) "
)
_OUTSIDE_THE_PROJECT = frozenset(
    ("-g", "--global", "global", "--version", "-v", "--help", "--user")
)
_JS_ACTIONS = ("install", "i", "ci", "add", "remove", "uninstall", "update", "run", "test", "start")
_PYTHON_ACTIONS = ("install", "uninstall", "add", "remove", "sync", "lock", "run")


@dataclass(frozen=True, slots=True)
class Tool:
    name: str
    files: str = ""  # a pattern for the names of files that show that a project uses it
    package: str = ""  # its name in a manifest
    programs: tuple[str, ...] = ()  # if not just its name
    actions: tuple[str, ...] = ()  # if only some subcommands count as using it
    switched_off: str = ""  # a pattern in its file that means it does not do this job

    @property
    def key(self) -> str:
        return self.name.lower()


_BIOME_FILES, _BIOME_PACKAGE = r"biome\.jsonc?", "@biomejs/biome"
_RUFF_FILES = r"\.?ruff\.toml"

FAMILIES: dict[str, tuple[Tool, ...]] = {
    "package manager": (
        Tool("npm", r"package-lock\.json", actions=_JS_ACTIONS),
        Tool("pnpm", r"pnpm-(lock|workspace)\.yaml", actions=_JS_ACTIONS),
        Tool("Yarn", r"yarn\.lock", actions=_JS_ACTIONS),
        Tool("Bun", r"bun\.lockb?", actions=_JS_ACTIONS),
    ),
    "linter": (
        Tool("ESLint", r"\.eslintrc.*|eslint\.config\..+", "eslint"),
        Tool(
            "Biome",
            _BIOME_FILES,
            _BIOME_PACKAGE,
            actions=("lint", "check"),
            switched_off=r'"linter":\s*\{\s*"enabled":\s*false',
        ),
        Tool("Oxlint", r"\.oxlintrc\.json", "oxlint"),
    ),
    "formatter": (
        Tool("Prettier", r"\.prettierrc.*|prettier\.config\..+", "prettier"),
        Tool(
            "Biome",
            _BIOME_FILES,
            _BIOME_PACKAGE,
            actions=("format",),
            switched_off=r'"formatter":\s*\{\s*"enabled":\s*false',
        ),
        Tool("dprint", r"\.?dprint\.jsonc?", "dprint"),
    ),
    "test runner": (
        Tool("Jest", r"jest\.config\..+", "jest"),
        Tool("Vitest", r"vitest\.(config|workspace)\..+", "vitest"),
        Tool("Mocha", r"\.mocharc\..+", "mocha"),
    ),
    "browser test runner": (
        Tool("Cypress", r"cypress\.config\..+", "cypress"),
        Tool("Playwright", r"playwright\.config\..+", "@playwright/test", actions=("test",)),
    ),
    "bundler": (
        Tool("webpack", r"webpack\.config\..+", "webpack"),
        Tool("Vite", r"vite\.config\..+", "vite"),
    ),
    "ORM": (
        Tool("Prisma", r"prisma", "prisma"),
        Tool("Drizzle", r"drizzle\.config\..+", "drizzle-orm", ("drizzle-kit",)),
        Tool("TypeORM", package="typeorm"),
        Tool("Sequelize", r"\.sequelizerc", "sequelize"),
    ),
    "state library": (Tool("Vuex", package="vuex"), Tool("Pinia", package="pinia")),
    "Python package manager": (
        Tool(
            "pip",
            r"requirements.*\.txt",
            programs=("pip", "pip3"),
            actions=("install", "uninstall"),
        ),
        Tool("uv", r"uv\.lock", actions=_PYTHON_ACTIONS),
        Tool("Poetry", r"poetry\.lock", actions=_PYTHON_ACTIONS),
        Tool("Pipenv", r"Pipfile", actions=_PYTHON_ACTIONS),
        Tool("PDM", r"pdm\.lock", actions=_PYTHON_ACTIONS),
    ),
    "Python linter": (
        Tool("Ruff", _RUFF_FILES, "ruff", actions=("check",)),
        Tool("Flake8", r"\.flake8", "flake8"),
        Tool("Pylint", r"\.?pylintrc", "pylint"),
    ),
    "Python type checker": (
        Tool("mypy", r"\.?mypy\.ini", "mypy"),
        Tool("Pyright", r"pyrightconfig\.json", "pyright"),
    ),
    "build tool": (
        Tool("Maven", r"pom\.xml", programs=("mvn", "mvnw")),
        Tool("Gradle", r"(build|settings)\.gradle(\.kts)?", programs=("gradle", "gradlew")),
    ),
}

MANIFESTS = ("package.json", "pyproject.toml", "setup.cfg", ".pre-commit-config.yaml")

# Each way to name a tool in a sentence, with the tool's key.
SPELLINGS = {
    spelling: tool.key
    for tools in FAMILIES.values()
    for tool in tools
    for spelling in (tool.key, *tool.programs)
}
NAMES = re.compile(
    rf"(?<![a-z0-9_@.-])(?:{'|'.join(SPELLINGS)})(?![a-z0-9_]|[-/.][a-z])", re.I | re.A
)


@cache
def _by_program() -> dict[str, list[tuple[str, Tool]]]:
    found: dict[str, list[tuple[str, Tool]]] = {}
    for family, tools in FAMILIES.items():
        for tool in tools:
            for program in tool.programs or (tool.key,):
                found.setdefault(program, []).append((family, tool))
    return found


def tools_used(run: Invocation) -> list[tuple[str, Tool]]:
    """The tools, with their families, that a command puts to work on the project."""
    if _OUTSIDE_THE_PROJECT.intersection(run.words):
        return []
    line = " ".join(run.words)
    runner = _RUNNERS.match(line)
    used = []
    for words in (run.words, *([line[runner.end() :].split()] if runner else [])):
        program, *arguments = [word for word in words if not word.startswith("-")] or [""]
        for family, tool in _by_program().get(program, ()):
            if not tool.actions or (arguments and arguments[0] in tool.actions):
                used.append((family, tool))
    return used
