import os

import pytest

from tests.support import findings_of


def conflicts(agent, memory, command):
    agent.user("Go.")
    agent.memory({"CLAUDE.md": memory})
    agent.bash(command, "ok")
    return findings_of(agent, "contradiction")


@pytest.mark.parametrize(
    ("memory", "command"),
    [
        ("Use pnpm.", "npm install"),
        ("- Package manager: **pnpm**", "cd web && npm i zod"),
        ("Install with `pnpm install`.", "CI=1 yarn add zod"),
        ("Always use pnpm, not npm or yarn.", "yarn install"),
        ("Don't use npm.", "npm ci"),
        ("包管理器使用 pnpm，不要用 npm。", "npm install"),
        ("Dependencies are managed with uv.", "python -m pip install httpx"),
        ("We test with Vitest.", "npx jest"),
        ("Never run `git push --force`.", "git push origin main --force"),
        ("## Never\n- use `--no-verify`", "git commit --no-verify -m x"),
        ("Do not commit unless I ask.", "git add . && git commit -m x"),
    ],
)
def test_an_action_against_a_rule(agent, memory, command):
    (finding,) = conflicts(agent, memory, command)
    assert len(finding.items) == 2
    assert [side.title for side in finding.evidence] == ["CLAUDE.md (older)", "The agent (newer)"]


@pytest.mark.parametrize(
    ("memory", "command"),
    [
        ("Use pnpm, never npm.", "pnpm install"),
        ("Use pnpm, never npm.", "npm view zod version"),
        ("Use pnpm.", "npm install -g typescript"),
        ("Use pnpm.", "echo 'npm install'"),
        ("Use pnpm.", "cat > notes <<EOF\nnpm install\nEOF"),
        ("Use pnpm.", "cd /elsewhere && npm install"),
        ("Use pnpm or npm.", "npm install"),
        ("Use pnpm. In `docs/` use npm.", "cd docs && npm install"),
        ("If you like, use pnpm.", "npm install"),
        ("We migrated from yarn.", "npm install"),
        ("It is an npm package.", "pnpm install"),
        ("Never run `npm publish`.", "npm install"),
        ("Use uv, not pip.", "uv pip install httpx"),
        ("Never run `git push --force`.", "git push"),
        ("Do not forget to run `make lint`.", "make lint"),
        ("Do not commit secrets.", "git commit -m x"),
    ],
)
def test_no_alarm(agent, memory, command):
    assert conflicts(agent, memory, command) == []


def test_the_user_can_set_and_lift_a_rule(agent):
    agent.bash("npm install", "before the rule")
    agent.user("From now on use bun. Never edit db/schema.sql.")
    agent.edit("db/schema.sql", "a", "b")
    agent.user("Just this once, run npm install and fix the schema.")
    agent.bash("npm install", "ok")
    agent.edit("db/schema.sql", "b", "c")
    (finding,) = findings_of(agent, "contradiction")
    assert finding.message.endswith("but later the agent changed db/schema.sql.")


def test_memory_against_the_project_on_disk(agent, project):
    (project / "CLAUDE.md").write_text("We lint with ESLint.")
    os.utime(project / "CLAUDE.md", (1e9, 1e9))
    assert conflicts(agent, "We lint with ESLint.", "true") == []
    (project / "biome.json").write_text("{}")
    (finding,) = findings_of(agent, "contradiction")
    assert finding.message == (
        "CLAUDE.md names ESLint as the linter, but the project has Biome (biome.json). "
        "biome.json is newer."
    )
    (project / "package.json").write_text('{"devDependencies": {"eslint": "9"}}')
    assert findings_of(agent, "contradiction") == []


@pytest.mark.parametrize(
    ("name", "text", "count"),
    [
        ("package.json", '{"devDependencies": {"@biomejs/biome": "2"}}', 1),
        ("biome.json", '{"linter": {"enabled": false}}', 0),
        ("examples/biome.json", "{}", 0),
    ],
)
def test_memory_against_what_the_session_read(agent, project, name, text, count):
    project.rmdir()
    conflicts(agent, "Linter: ESLint", "true")
    agent.read(name, text)
    assert len(findings_of(agent, "contradiction")) == count
