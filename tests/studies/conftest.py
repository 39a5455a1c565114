import pytest


@pytest.fixture(autouse=True)
def _own_folder(folder):
    """A study resumes only in the folder where it began, so no test resumes another's."""
