import pytest

from inspector.learn.scratch import scratch_home


@pytest.fixture
def scratch():
    with scratch_home() as folder:
        yield folder
