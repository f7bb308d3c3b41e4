import pytest

from tests.robustness.samples import FORMATS, records_in


@pytest.fixture(params=FORMATS)
def records(request, home, project):
    return records_in(request.param, home, project)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "saved"
