import pytest

from exactodds.core import hands, polynomial
from exactodds.mechanics import series


@pytest.fixture(params=["short", "long", "changing"])
def any_length(request, monkeypatch):
    """Small pools are dealt as short series are, as long ones are, and by turns as either."""
    if request.param != "short":
        monkeypatch.setattr(series, "_LONG", 0 if request.param == "long" else 100)


@pytest.fixture(params=["packed", "unpacked"])
def any_packing(request, monkeypatch):
    """Small sums are worked out as small ones are, and as large ones are."""
    if request.param == "unpacked":
        monkeypatch.setattr(hands, "_PACKED_BITS", -1)
        monkeypatch.setattr(polynomial, "_PACKED_BITS", -1)
