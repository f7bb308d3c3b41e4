import pytest


@pytest.mark.parametrize(
    ("one", "other", "topic"),
    [
        ("Always vendor the fonts.", "Never vendor fonts.", "memory_vs_memory"),
        ("日志里禁止记录邮箱。", "Always log the email of the caller.", "memory_vs_memory"),
        ("## Never:\n- rebase release branches", "Rebase release branches.", "memory_vs_memory"),
        ("The ORM is Prisma.", "ORM 用 Drizzle。", "memory_vs_memory"),
        ("Ask before deploying.", "Deploy without asking.", "memory_vs_memory"),
        ("Exports time out after 30 seconds.", "Export timeout: 2 minutes.", "value_clash"),
        ("Exports time out after 120 seconds.", "Export timeout: 2 minutes.", None),
        ("## Never:\n- rebase release branches", "Do not rebase release branches.", None),
        ("In staging, log queries.", "Never log queries in production.", None),
        ("Never vendor fonts.", "If the CDN is down, vendor the fonts.", None),
        ("Never vendor fonts.", 'Our old guide said "always vendor fonts".', None),
        ("Never vendor fonts.", "> Always vendor fonts.", None),
        ("Always cache the avatar URL.", "Never cache the avatar image.", None),
        ("Never ship a button without a label.", "Every button needs a label.", None),
        ("Prefer named exports.", "Next.js pages need a default export.", None),
        ("Never vendor fonts.", "Bad: always vendor fonts.", None),
        ("Table names are snake_case.", "Variable names are camelCase, not snake_case.", None),
    ],
)
def test_two_memory_files(hear, one, other, topic):
    findings = hear(("CLAUDE.md", one), ("AGENTS.md", other))
    assert [finding.topic for finding in findings] == [topic] * bool(topic)


def test_a_wrapped_sentence_keeps_its_condition(hear):
    wrapped = (
        "Always vendor the fonts that the storefront loads at start-up,\nunless they are huge."
    )
    assert not hear(("CLAUDE.md", "Never vendor fonts."), ("AGENTS.md", wrapped))


def test_in_a_long_file_only_a_close_match_counts(hear):
    notes = "".join(f"- Service {number} has its own queue.\n" for number in range(30))
    memory = ("CLAUDE.md", f"{notes}- Never vendor fonts.\n- No logs in the repo.")
    assert not hear(memory, ("user", "Always log slow queries."))
    assert hear(("user", "Always vendor fonts."))


def test_a_folders_own_memory_overrides_the_projects(hear):
    assert not hear(("CLAUDE.md", "Indent with tabs."), ("web/CLAUDE.md", "Indent with spaces."))


def test_only_the_newer_copy_of_a_memory_file_counts(hear):
    assert not hear(
        ("CLAUDE.md", "Use npm."), ("agent", "OK."), ("CLAUDE.md", "Use pnpm."), ("run", "pnpm i")
    )


@pytest.mark.parametrize(
    ("first", "second", "is_reversal"),
    [
        ("Log every query.", "Stop logging queries.", True),
        ("列表按价格升序", "列表改成按价格降序", True),
        ("Name the flag `--fast`.", "Actually name the flag `--quick`.", True),
        ("Build it as a plugin.", "Scrap that, a script will do.", True),
        ("Log every query.", "Don't log the health checks.", False),
        ("Add a test to `a.py`.", "Add a test to `b.py`.", False),
        ("Don't push yet.", "Now push.", False),
        ("No emoji.", "Why did you use emoji?", False),
    ],
)
def test_the_user_reverses_themselves(hear, first, second, is_reversal):
    findings = hear(("user", first), ("agent", "OK."), ("user", second))
    assert [finding.topic for finding in findings] == ["user_reversal"] * is_reversal


@pytest.mark.parametrize(
    ("turn", "topics"),
    [
        (("user", "Always use global variables."), ["opposite_rules"]),
        (("agent", "I added a global variable for the client."), ["rule_vs_action"]),
        (("agent", "I removed the global variables."), []),
        (("agent", "A global variable would be simpler."), []),
        (("user", "Just this once, use a global variable."), []),
    ],
)
def test_a_rule_against_what_is_said_later(hear, turn, topics):
    findings = hear(("CLAUDE.md", "No global variables."), turn)
    assert [finding.topic for finding in findings] == topics
