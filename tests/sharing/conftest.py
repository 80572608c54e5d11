import pytest

from guests import SharedSite


@pytest.fixture
def site(tmp_path):
    """Not yet started."""
    shared = SharedSite(tmp_path / "evening")
    yield shared
    if shared.child:
        shared.kill()
