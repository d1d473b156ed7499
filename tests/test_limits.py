"""Input past a limit of docs/reliability.md is refused by name, under a cap on memory."""

import pytest
from command import refusal
from over_limit import CASES, cap_memory


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_over_limit_input_is_refused(case, tmp_path):
    path = tmp_path / "input"
    error = refusal(*case.arguments(path), preexec_fn=cap_memory).replace(str(path), "INPUT")
    path.unlink(missing_ok=True)
    assert case.cause in error
    assert "INPUT" in error or case.write is None
    assert len(error) < 500
