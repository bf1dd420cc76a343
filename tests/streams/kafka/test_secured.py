"""A real broker that demands TLS, a client certificate and a SASL login."""

import asyncio
import shutil

import pytest
from confluent_kafka.admin import AdminClient, ScramCredentialInfo, ScramMechanism, UserScramCredentialUpsertion

from benchmarks.rig import Rig, until
from parceldesk.settings.kafka import KafkaSettings
from scripts.services import HOST, Kafka, free_port, run
from streams.kafka.cluster import BrokerError
from streams.kafka.topics import require_topics
from tests.services import require

SECURED = """
listeners={listeners},SAFE://{address}
listener.security.protocol.map=PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SAFE:SASL_SSL
listener.name.safe.ssl.client.auth=required
listener.name.safe.sasl.enabled.mechanisms=PLAIN,SCRAM-SHA-512
listener.name.safe.plain.sasl.jaas.config={logins}.plain.PlainLoginModule required user_desk="hunter2";
listener.name.safe.scram-sha-512.sasl.jaas.config={logins}.scram.ScramLoginModule required;
ssl.keystore.type=PEM
ssl.keystore.location={folder}/both.pem
ssl.truststore.type=PEM
ssl.truststore.location={folder}/cert.pem
"""


class SecuredKafka(Kafka):
    """Its usual address stays open, for the test's own client. One certificate serves both ends."""

    def _prepare(self):
        command, config = super()._prepare(), self.folder / "server.properties"
        key, cert, self.safe_address = self.folder / "key.pem", self.folder / "cert.pem", f"{HOST}:{free_port()}"
        about = f"-subj /CN=test -addext subjectAltName=IP:{HOST} -addext keyUsage=digitalSignature,keyCertSign"
        run(["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-keyout", key, "-out", cert, *about.split()])
        (self.folder / "both.pem").write_text(key.read_text() + cert.read_text())
        usual = dict(line.split("=", 1) for line in config.read_text().splitlines())
        logins = "org.apache.kafka.common.security"
        with config.open("a") as file:
            file.write(SECURED.format(**usual, address=self.safe_address, folder=self.folder, logins=logins))
        return command


@pytest.fixture(scope="module")
def broker(tmp_path_factory):
    kafka = SecuredKafka(tmp_path_factory.mktemp("secured"))
    require(kafka.missing() or (not shutil.which("openssl") and "openssl is not on PATH."))
    with kafka:
        admin = AdminClient({"bootstrap.servers": kafka.address})
        login = UserScramCredentialUpsertion(
            "desk", ScramCredentialInfo(ScramMechanism.SCRAM_SHA_512, 4096), b"hunter2"
        )
        admin.alter_user_scram_credentials([login])["desk"].result()
        del admin
        yield kafka


@pytest.fixture
def settings(broker):
    cert, key = str(broker.folder / "cert.pem"), str(broker.folder / "key.pem")
    files = {"ca_file": cert, "cert_file": cert, "key_file": key}
    return {"brokers": broker.safe_address, "username": "desk", "password": "hunter2", **files}


def test_a_scan_comes_in_and_its_decision_goes_out_over_tls_with_a_scram_login(broker, settings, depot, tmp_path):
    with Rig(broker.address, str(tmp_path / "desk.db"), tmp_path) as rig:
        settings["sasl_mechanism"] = "SCRAM-SHA-512"
        rig.settings |= {f"PARCELDESK_KAFKA_{name.upper()}": value for name, value in settings.items()}
        rig.run("topics", "create", "--partitions", 1)
        processes = rig.start("consume"), rig.start("worker")
        rig.send("scans", [depot.row("ATTEMPTED")])
        until(lambda: rig.records("decisions"), "the decision")
        assert [record["subject"] for record in rig.records("decisions")] == ["S1"]
        assert not any("hunter2" in process.log for process in processes)


@pytest.mark.parametrize(
    "wrong",
    [{"password": "guess"}, {"ca_file": None}, {"cert_file": None, "key_file": None}],
    ids=lambda each: min(each),
)
def test_a_wrong_password_or_certificate_is_a_plain_error(settings, wrong):
    asyncio.run(require_topics(KafkaSettings(**settings).cluster(), []))
    with pytest.raises(BrokerError, match="TLS and SASL settings"):
        asyncio.run(require_topics(KafkaSettings(**settings | wrong).cluster(), []))
