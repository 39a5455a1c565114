import pytest

from kinebench.studies.execution import journal


@pytest.fixture(autouse=True)
def journals(tmp_path, monkeypatch):
    """So that no test resumes another's study."""
    monkeypatch.setattr(journal, "cache_folder", lambda _: tmp_path / "journals")
    (tmp_path / "journals").mkdir()
    return tmp_path / "journals"
