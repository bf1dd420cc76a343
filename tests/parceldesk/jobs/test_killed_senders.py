from benchmarks.sending_chaos import measure


def test_no_one_is_texted_twice_though_workers_are_killed_and_connections_drop(db_url, tmp_path):
    figures = measure(tmp_path, db_url, messages=60, kills=3)
    assert figures.kills == 3
    assert figures.connections_dropped > 0
    assert figures.breaches == 0, figures
    assert figures.sent_by_text >= 30
