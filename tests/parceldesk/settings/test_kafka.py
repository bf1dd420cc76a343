import pytest

from parceldesk import ParceldeskError
from parceldesk.settings.kafka import KafkaSettings
from streams.kafka.cluster import Topic


@pytest.fixture
def cluster_with(monkeypatch):
    def load(**settings):
        for name, value in ({"brokers": "127.0.0.1"} | settings).items():
            monkeypatch.setenv(f"PARCELDESK_KAFKA_{name.upper()}", value)
        return KafkaSettings.load().cluster()

    return load


def test_brokers_are_a_list_and_the_port_is_optional(cluster_with):
    assert cluster_with(brokers="127.0.0.1:19092, localhost").brokers == ("127.0.0.1:19092", "localhost:9092")


def test_one_topic_can_be_named_apart_from_the_prefix(cluster_with):
    names = cluster_with(topic_prefix="acme", topics='{"scans": "carrier-feed"}').names
    assert (names[Topic.SCANS], names[Topic.WORK_ORDERS]) == ("carrier-feed", "acme.work-orders")


def test_a_login_over_tls_never_shows_its_password(cluster_with):
    cluster = cluster_with(tls="true", username="desk", password="hunter2")
    assert cluster.client_options()["security_protocol"] == "SASL_SSL"
    assert "hunter2" not in f"{cluster} {cluster!r} {KafkaSettings.load()!r}"


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ({"brokers": ""}, "Set PARCELDESK_KAFKA_BROKERS"),
        ({"brokers": "kafka://localhost"}, "HOST:PORT"),
        ({"brokers": "localhost:99999"}, "HOST:PORT"),
        ({"username": "desk"}, "Set both"),
        ({"topics": '{"scans": "parceldesk.decisions"}'}, "the same name"),
        ({"topics": "scans=feed"}, "not valid JSON"),
        ({"topic_prefix": "no spaces"}, "PARCELDESK_KAFKA_TOPIC_PREFIX"),
        ({"ca_file": __file__}, "must be PEM files"),
    ],
)
def test_a_wrong_setting_says_how_to_mend_it(cluster_with, settings, advice):
    with pytest.raises(ParceldeskError, match=advice):
        cluster_with(**settings)
