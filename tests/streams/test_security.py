"""Every client that formline opens, against listeners that take only TLS with SASL or a certificate."""

import json

import pytest
import trustme

from support.matches import as_json, clean_replay, played
from support.servers import Kafka, Redis, free_port
from support.system import System

PASSWORD = "correct-horse"
PLAIN = "org.apache.kafka.common.security.plain.PlainLoginModule"
SCRAM = "org.apache.kafka.common.security.scram.ScramLoginModule"


@pytest.fixture(scope="module")
def secured(jvm, redis_server, tmp_path_factory):
    """The broker's open address, for the test's own client, and the settings for each way in."""
    folder, authority = tmp_path_factory.mktemp("secured"), trustme.CA()
    ca, both, certificate, key = (folder / f"{name}.pem" for name in ("ca", "both", "certificate", "key"))
    identity = authority.issue_cert("127.0.0.1", key_type=trustme.KeyType.RSA)
    authority.cert_pem.write_to_path(ca)
    identity.cert_chain_pems[0].write_to_path(certificate)
    key.write_bytes(_pkcs8(identity.private_key_pem.bytes()))
    both.write_bytes(key.read_bytes() + certificate.read_bytes())
    sasl, mutual, redis_tls = free_port(), free_port(), free_port()
    properties = {
        "ssl.keystore.type": "PEM",
        "ssl.keystore.location": both,
        "ssl.truststore.type": "PEM",
        "ssl.truststore.location": ca,
        "listener.name.mutual.ssl.client.auth": "required",
        "sasl.enabled.mechanisms": "PLAIN,SCRAM-SHA-256,SCRAM-SHA-512",
        "listener.name.sasl.plain.sasl.jaas.config": f'{PLAIN} required user_ops="{PASSWORD}";',
        "listener.name.sasl.scram-sha-256.sasl.jaas.config": f"{SCRAM} required;",
        "listener.name.sasl.scram-sha-512.sasl.jaas.config": f"{SCRAM} required;",
    }
    users = [
        part
        for bits in (256, 512)
        for part in ("--add-scram", f"SCRAM-SHA-{bits}=[name=ops,password={PASSWORD}]")
    ]
    listeners = {"SASL": ("SASL_SSL", sasl), "MUTUAL": ("SSL", mutual)}
    tls = [
        "--tls-port",
        str(redis_tls),
        "--tls-cert-file",
        certificate,
        "--tls-key-file",
        key,
        "--tls-auth-clients",
        "no",
    ]
    with (
        Kafka(folder / "kafka", listeners, properties, users) as broker,
        Redis(folder / "redis", "--requirepass", PASSWORD, *tls),
    ):
        common = {"tls_ca": ca, "redis": f"rediss://:{PASSWORD}@127.0.0.1:{redis_tls}/0?ssl_ca_certs={ca}"}
        login = common | {"broker": f"127.0.0.1:{sasl}", "sasl_username": "ops", "sasl_password": PASSWORD}
        ways = {
            name: login | {"sasl_mechanism": name} for name in ("PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512")
        }
        ways["certificate"] = common | {
            "broker": f"127.0.0.1:{mutual}",
            "tls_cert": certificate,
            "tls_key": key,
        }
        yield broker.address, ways


def _pkcs8(pem):
    from cryptography.hazmat.primitives import serialization as s

    return s.load_pem_private_key(pem, None).private_bytes(
        s.Encoding.PEM, s.PrivateFormat.PKCS8, s.NoEncryption()
    )


@pytest.mark.parametrize("way", ["PLAIN", "SCRAM-SHA-512", "certificate"])
def test_both_workers_and_the_commands_work_over_tls_and_log_no_secret(secured, way, tmp_path):
    address, ways = secured
    settings, result = ways[way], played("A", "B", 1, 0)
    with System(address, settings["redis"], tmp_path) as system:
        workers = [system.worker(**settings), system.season_worker(**settings)]
        system.run("publish", "-", "--end-seasons", input=json.dumps(as_json(result)), **settings)
        workers[0].ready()
        system.ends_with(clean_replay([result]))
        assert system.topic("seasons.analysed").wait(bool) == [
            system.stored("formline:season:default:E0:2024-25")
        ]
        assert "A 1-0 B" in system.run("status", **settings).stdout
        assert not any(PASSWORD in worker.log for worker in workers)


@pytest.mark.parametrize("wrong", [{"sasl_password": "guess"}, {"tls_ca": "", "tls": "true"}])
def test_a_wrong_password_or_an_untrusted_broker_is_refused_in_one_line(secured, wrong, tmp_path):
    address, ways = secured
    with System(address, "", tmp_path) as system:
        assert "does not exist" in system.run("status", check=False, **ways["SCRAM-SHA-256"]).stderr
        (line,) = system.run("status", check=False, **ways["SCRAM-SHA-256"] | wrong).stderr.splitlines()
    assert "cannot reach Kafka" in line
    assert "guess" not in line
