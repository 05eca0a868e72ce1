import pytest

from treewise.nn import compiled


@pytest.fixture(
    scope="module", params=["portable", pytest.param("compiled", marks=pytest.mark.slow)]
)
def path(request):
    """Run on one path whatever the batch's size."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(compiled, "MIN_ROWS", 0 if request.param == "compiled" else 10**9)
        yield request.param
