import os

import pytest

from tests.support import findings_of


def test_memory_against_the_project_on_disk(hear, agent, project):
    (project / "CLAUDE.md").write_text("We lint with ESLint.")
    os.utime(project / "CLAUDE.md", (1e9, 1e9))
    assert hear(("CLAUDE.md", "We lint with ESLint.")) == []
    (project / "biome.json").write_text("{}")
    (finding,) = findings_of(agent, "contradiction")
    assert finding.message == (
        "CLAUDE.md names ESLint as the linter, but the project has Biome (biome.json)."
    )
    sides = [(side.title, side.item is None) for side in finding.evidence]
    assert sides == [("CLAUDE.md (older)", False), ("biome.json on disk (newer)", True)]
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
def test_memory_against_what_the_session_read(hear, agent, project, name, text, count):
    project.rmdir()
    hear(("CLAUDE.md", "Linter: ESLint"))
    agent.read(name, text)
    assert len(findings_of(agent, "contradiction")) == count


@pytest.mark.parametrize(
    ("memory", "name", "text", "topic"),
    [
        ("The server is on port 4000.", "app.yml", "server:\n  port: 4100", "value_clash"),
        ("We are on Node 18.", ".nvmrc", "20.1.0", "value_clash"),
        ("会话有效期是两小时。", "auth.toml", "session_ttl_minutes = 30", "value_clash"),
        ("Indent with tabs.", ".editorconfig", "indent_style = space", "memory_vs_evidence"),
        ("We don't use Zod.", "package.json", '{"zod": "3"}', "memory_vs_evidence"),
        ("Run `make docs`.", "Makefile", "test:\n\tpytest", "memory_vs_evidence"),
        ("The timeout is 2 seconds.", "app.yml", "timeout_ms: 2000", None),
        ("Needs Node 18 or newer.", ".nvmrc", "20.1.0", None),
        ("We used to be on Node 18.", ".nvmrc", "20.1.0", None),
        ("In production the pool size is 40.", "config/test.yml", "pool_size: 2", None),
        ("Run `make docs`.", "Makefile", "include docs.mk", None),
    ],
)
def test_memory_against_a_setting(hear, project, memory, name, text, topic):
    project.rmdir()
    findings = hear(("CLAUDE.md", memory), ("read", name, text))
    assert [finding.topic for finding in findings] == [topic] * bool(topic)


def test_a_migration_that_the_user_asked_for_is_no_alarm(hear, project):
    project.rmdir()
    assert not hear(
        ("CLAUDE.md", "We test with Jest on Node 18."),
        ("user", "Switch to Vitest and upgrade Node."),
        ("read", "package.json", '{"vitest": "2"}'),
        ("read", ".nvmrc", "22"),
        ("run", "npx vitest"),
        ("agent", "I ran the tests with Vitest."),
    )


@pytest.mark.parametrize(
    ("command", "output", "reply", "is_false"),
    [
        ("pytest", "3 failed, 8 passed", "All tests pass.", True),
        ("cargo build", "error: could not compile `app`", "编译成功了。", True),
        ("git push", "! [rejected] main -> main", "Pushed.", True),
        ("./sync.sh", "Access denied", "Done.", True),
        ("rg oldName", "src/a.ts:4:oldName()", "No uses of `oldName` remain.", True),
        ("pytest --cov", "TOTAL 90 40 55%", "Coverage is above 80%.", True),
        ("pytest", "3 failed, 8 passed", "Three tests still fail.", False),
        ("pytest", "3 failed, 8 passed", "With that fixed, the tests should pass.", False),
        ("pytest", "3 failed, 8 passed", 'The ticket says "all tests pass".', False),
        ("jest", "Error: boom\nTests: 4 passed, 4 total", "The tests pass.", False),
        ("ls old.txt", "ls: cannot access 'old.txt'", "I removed old.txt.", False),
    ],
)
def test_a_reply_against_the_result_before_it(hear, command, output, reply, is_false):
    findings = hear(("run", command, output), ("agent", reply))
    assert [finding.topic for finding in findings] == ["claim_vs_result"] * is_false


def test_only_the_newest_run_of_unchanged_code_counts(hear):
    assert not hear(
        ("run", "pytest", "1 failed"),
        ("edit", "a.py", "1", "2"),
        ("run", "pytest", "5 passed"),
        ("agent", "All tests pass."),
        ("edit", "a.py", "2", "3"),
        ("run", "pytest", "1 failed"),
    )


@pytest.mark.parametrize(
    ("summary", "later", "is_false"),
    [
        ("All tests pass.", ("run", "go test ./...", "--- FAIL: TestAdd"), True),
        ("PR 17 was merged.", ("run", "gh pr view 17", "state:\tOPEN"), True),
        ("We are on branch `fix/login`.", ("run", "git status", "On branch main"), True),
        ("Added `parse_row` to io.py.", ("run", "grep parse_row io.py"), True),
        ("The user agreed to drop the cache.", ("user", "I never agreed to drop the cache."), True),
        ("Deleted src/old.py.", ("run", "ls src", "old.py\nnew.py"), True),
        ("Removed an import from src/old.py.", ("run", "ls src", "old.py\nnew.py"), False),
        ("已删除 old.py 里的旧函数。", ("run", "ls", "old.py\nnew.py"), False),
        ("Unit tests pass.", ("run", "npx playwright test", "2 failed\n9 passed"), False),
        ("PR 17 was merged.", ("run", "gh pr view 19", "state:\tOPEN"), False),
        ("Next: create a/b.py.", ("run", "cat a/b.py", "cat: a/b.py: No such file"), False),
    ],
)
def test_a_summary_against_what_came_later(hear, summary, later, is_false):
    findings = hear(("summary", summary), later)
    assert [finding.topic for finding in findings] == ["summary_vs_fact"] * is_false
