"""A simulation's report: the observed rolls beside the exact chances."""

from fractions import Fraction

from exactodds.advice.simulation import Simulation
from exactodds.reports import odds
from exactodds.reports.model import Block, Figure, Paragraph, Records, Report, Row, Table

_SUSPICIOUS = 0.001


def report(simulation: Simulation) -> Report:
    exact, observed, seed, statistic, p_value = simulation
    base, rolls = odds.report(exact), observed.total()
    bands = odds.bands(exact)
    tops = [*(band.highest for band in bands[:-1]), max(observed)]
    seen = [
        sum(count for value, count in observed.items() if band.lowest <= value <= top)
        for band, top in zip(bands, tops, strict=True)
    ]
    rows: list[Row] = [
        [band.label, Figure(band.chance, "chance"), Figure(Fraction(n, rolls), "chance"), Figure(n)]
        for band, n in zip(bands, seen, strict=True)
    ]
    if p_value is None:
        fit = "too few rolls to test the fit."
    else:
        fits = "the rolls fit" if p_value >= _SUSPICIOUS else "the rolls DO NOT fit"
        fit = f"{fits} the exact chances (chi-squared test, p = {p_value:.3g})."
        if p_value < _SUSPICIOUS:
            fit += " That happens 1 time in 1,000; try another seed."
    body: list[Block] = [
        Table(["Result", "Exact", "Observed", "Rolls"], rows, dense=True),
        Paragraph(f"{rolls:,} rolls with seed {seed}; {fit}", "A check, not the answer"),
    ]
    check = {
        "rolls": rolls,
        "seed": seed,
        "statistic": statistic,
        "p_value": p_value,
        "observed": [{"value": Fraction(v), "count": n} for v, n in sorted(observed.items())],
    }
    columns = ["value", "probability", "observed", "rolls"]
    return base._replace(
        body=lambda: body,
        data=lambda: {**base.data(), "simulation": check},
        records=lambda: Records(columns, columns[1:], rows),
    )
