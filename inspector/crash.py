"""What a crash may print. An exception's message and a frame's variables can quote the session."""

import sys
import threading

STATUS = 70  # EX_SOFTWARE; 1 would read as a limit of `report` that was hit


def crash_report(error: BaseException | None) -> str:
    import traceback

    frames = traceback.format_tb(error.__traceback__) if error else []
    return f"{''.join(frames)}inspector crashed: {type(error).__name__}"


def print_crash(error: BaseException | None) -> None:
    print(crash_report(error), file=sys.stderr, flush=True)


def guard_background_work() -> None:
    """Python itself prints the message of what a thread or a finaliser raises."""
    threading.excepthook = lambda failure: print_crash(failure.exc_value)
    sys.unraisablehook = lambda failure: print_crash(failure.exc_value)
