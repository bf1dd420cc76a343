from benchmarks import model_burst


def test_in_a_burst_the_most_urgent_cases_go_to_the_model_first():
    figures = model_burst.measure(exceptions=40, delay=0.01, concurrency=1, scans=20)
    assert (figures.exceptions, figures.by_model, figures.most_at_once) == (40, 40, 1)
    assert figures.last_p1_place == figures.p1 > 0
