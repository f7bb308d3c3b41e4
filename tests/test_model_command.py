import shlex
import sys
import threading
import time

import pytest

from inspector.core.errors import InspectorError
from inspector.core.model_command import run_model


def python(code, *arguments):
    return shlex.join([sys.executable, "-c", code, *map(str, arguments)])


def test_the_prompt_goes_in_and_the_answer_comes_out():
    command = python("import sys; sys.stdout.buffer.write(sys.stdin.buffer.read().upper())")
    assert run_model(command, "是 a" * 100_000, 30) == "是 A" * 100_000


def test_no_shell_reads_the_command():
    command = python("import sys; print(sys.argv[1:])") + " $HOME ; *"
    assert run_model(command, "", 30).strip() == "['$HOME', ';', '*']"


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("  ", "is empty"),
        ("model 'open", "no closing quotation"),
        ("./no-such-model", "Cannot run ./no-such-model"),
        (python("import sys; sys.exit('No key.')"), "ended with status 1: No key.$"),
        (python("pass"), "gave no answer"),
        (python("print('x' * 5_000_000)"), "wrote more than 4 MB"),
    ],
)
def test_each_failure_names_its_cause(command, message):
    with pytest.raises(InspectorError, match=message):
        run_model(command, "prompt", 30)


@pytest.mark.skipif(sys.platform == "win32", reason="no process groups")
def test_cancelling_ends_the_commands_children_too(tmp_path):
    beat, cancelled = tmp_path / "beat", threading.Event()
    child = (
        "import sys, time\nfor _ in range(999): open(sys.argv[1], 'a').write('.'); time.sleep(.01)"
    )
    parent = "import subprocess, sys; subprocess.run([sys.executable, '-c', *sys.argv[1:]])"

    def cancel_once_it_runs():
        deadline = time.monotonic() + 20
        while not beat.exists() and time.monotonic() < deadline:
            time.sleep(0.01)
        cancelled.set()

    threading.Thread(target=cancel_once_it_runs).start()
    with pytest.raises(InspectorError, match="was cancelled"):
        run_model(python(parent, child, beat), "", 30, cancelled)
    time.sleep(0.1)
    beats = beat.read_text()
    time.sleep(0.2)
    assert beat.read_text() == beats


def test_a_command_that_hangs_is_stopped():
    with pytest.raises(InspectorError, match=r"no answer in 0\.2 seconds"):
        run_model(python("import time; time.sleep(60)"), "x" * 1_000_000, 0.2)
