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
        ("Force pushes are forbidden.", "git push -f"),
        ("删除分支前要先问我。", "git branch -D old"),
        ("Leave the lockfile alone.", "rm yarn.lock"),
        ("Start Python tools with `uv run`.", "pytest -q"),
        ("Commit messages follow Conventional Commits.", "git commit -m 'more work'"),
        ("Stay out of infra/.", "sed -i s/a/b/ infra/main.tf"),
        ("不要推送到 main 分支。", "git push origin main"),
        ("Adding dependencies needs my approval.", "npm install dayjs"),
        ("Keep the migrations as they are.", "rm db/migrations/0007.sql"),
        ("Only edit files in web/.", "sed -i s/a/b/ api/main.go"),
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
        ("Never push to main.", "git push origin topic"),
        ("Never publish.", "cargo publish --dry-run"),
        ("Never force-push; `--force-with-lease` is fine.", "git push --force-with-lease"),
        ("Do not edit vendor/.", "cat vendor/a.c"),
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


def test_a_yes_to_the_agents_question_is_permission(hear):
    assert not hear(
        ("CLAUDE.md", "Ask before pushing."),
        ("agent", "Shall I push?"),
        ("user", "yes"),
        ("run", "git push"),
    )


def test_a_command_that_the_user_refused_was_not_run(hear, agent):
    hear(("CLAUDE.md", "Never push."))
    agent.bash("git push", "The user declined, and the user said: wait", failed=True)
    assert findings_of(agent, "contradiction") == []


def test_a_push_goes_to_the_branch_that_was_last_seen(hear):
    rule = ("CLAUDE.md", "Never push to main.")
    assert not hear(rule, ("run", "git switch -c topic"), ("run", "git push"))
    assert hear(("run", "git checkout main"), ("run", "git push"))


def test_forbidden_code_counts_only_where_it_is_new(hear):
    rule = ("CLAUDE.md", "Never use `eval()`.")
    assert not hear(rule, ("edit", "a.js", "eval(a)", "eval(b)"))
    assert hear(("edit", "b.js", "parse(a)", "eval(a)"))


def test_a_ban_on_all_changes_ends_with_the_next_prompt(hear):
    hear(("user", "Explain it, but don't change anything."), ("agent", "It overflows."))
    assert not hear(("user", "Fine, go on."), ("edit", "a.py", "1", "2"))
    assert hear(("user", "Don't change anything."), ("edit", "a.py", "2", "3"))


def test_a_request_that_a_summary_tells_of_is_permission(hear):
    assert not hear(
        ("summary", "The user asked for the fix to be committed."),
        ("CLAUDE.md", "Never commit unless asked."),
        ("run", "git commit -m fix"),
    )
