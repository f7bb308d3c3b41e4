import json
from pathlib import Path

from inspector.core import marks
from tests.editing.agents import RULE, bench_of, results_of
from tests.support import LOG, findings_of, run, texts_of, workday
from tests.test_model_command import python


def fork_of(*arguments):
    done = run(*arguments, "--json")
    assert done.returncode == 0, done.stderr
    return "\n".join(texts_of(Path(json.loads(done.stdout)["output"])))


def test_edit_combines_operations_and_recall_prints_the_original(agent):
    agent.user("Always sign your commits.")
    agent.compact("Nothing much.")
    workday(agent)
    agent.memory({"AGENTS.md": "Indent with spaces."})
    first, second, *_ = results_of(bench_of(agent))
    settling = f"{findings_of(agent, 'contradiction')[0].id}:2"
    options = "--evict", first.id, "--trim", second.id, "--restore", "sign commits"
    text = fork_of("edit", agent.path, *options, "--settle", settling)
    assert [mark in text for mark in ("[Evicted", "[Reduced", "[Overruled")] == [True] * 3
    assert text.endswith("Always sign your commits.")
    assert run("recall", marks.references_in(text)[0]).stdout == f"build 0\n{LOG}\n"


def test_a_pin_outlives_a_fork_and_the_hook_repeats_it(agent):
    workday(agent)
    assert run("pin", agent.path, "--text", "build 0\nstep 0 finished").returncode == 0
    assert "build 0\nstep 0 finished" in fork_of("compact", agent.path, "--strategy", "summary")

    def hook(source):
        return run("hook", input=json.dumps({"session_id": agent.path.stem, "source": source}))

    assert hook("compact").stdout.endswith("build 0\nstep 0 finished\n")
    assert hook("startup").stdout == ""
    (entry,) = json.loads(run("hook", "--settings").stdout)["hooks"]["SessionStart"]
    assert entry["hooks"][0]["command"].endswith(" hook")


def test_a_summarizer_is_checked_and_timed(agent):
    workday(agent)
    text = fork_of("compact", agent.path, "--summarizer", python("print('Five builds.')"))
    assert "Five builds." in text
    assert RULE in text
    slow = python("import time; time.sleep(60)")
    done = run("compact", agent.path, "--summarizer", slow, "--timeout", "1")
    assert done.returncode == 2
    assert len(list(agent.path.parent.iterdir())) == 2


def test_a_judge_decides_which_contradictions_are_shown(agent):
    agent.user("Go.")
    agent.memory({"CLAUDE.md": "Indent with tabs.", "AGENTS.md": "Indent with spaces."})
    for ruling in (True, False):
        judge = python(f"import json; print(json.dumps({{'1': {ruling}}}))")
        findings = json.loads(run("report", agent.path, "--json", "--judge", judge).stdout)
        assert ("contradiction" in [f["kind"] for f in findings["findings"]]) == ruling


def test_a_forks_report_names_its_parent(agent):
    workday(agent)
    fork = json.loads(run("compact", agent.path, "--json").stdout)["output"]
    parents = [json.loads(run("report", path, "--json").stdout) for path in (agent.path, fork)]
    assert [report["forked_from"] for report in parents] == [None, agent.path.stem]
