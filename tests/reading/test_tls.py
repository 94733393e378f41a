import asyncio
import ssl
from datetime import datetime
from ipaddress import ip_address

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from research.reading.http import guard, transport
from research.reading.http.fetch import Fetcher
from research.reading.http.transport import close_connections
from research.reading.types import ReadingSettings, Unreadable
from tests.doubles.server import Response, Server


def certificate_and_key(host):
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, host)])
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, datetime(2020, 1, 1), datetime(2120, 1, 1))
    signed = builder.add_extension(x509.SubjectAlternativeName([x509.DNSName(host)]), False).sign(key, hashes.SHA256())
    pem = serialization.Encoding.PEM
    return signed.public_bytes(pem) + key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )


@pytest.fixture
async def server(tmp_path, monkeypatch):
    """Every name leads here, but the certificate is for good.test."""

    async def resolve(host):
        return [ip_address("127.0.0.1")]

    pem = tmp_path / "good.pem"
    pem.write_bytes(certificate_and_key("good.test"))
    monkeypatch.setattr(guard, "resolve", resolve)
    monkeypatch.setattr(transport, "ssl_context", lambda: ssl.create_default_context(cafile=pem))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pem)
    server = Server(lambda request: Response("hello"))
    server.listener.socket = context.wrap_socket(server.listener.socket, server_side=True)
    with server:
        yield server
        await close_connections()


async def test_the_certificate_is_checked_for_each_name_at_one_address(server, fetcher):
    assert (await fetcher.get(f"https://good.test:{server.port}/")).body == b"hello"
    with pytest.raises(Unreadable, match="certificate"):
        await fetcher.get(f"https://other.test:{server.port}/")


async def test_https_is_tunnelled_through_the_proxy(server):
    asked = []

    async def copy(reader, writer):
        while data := await reader.read(65536):
            writer.write(data)
        writer.close()

    async def tunnel(reader, writer):
        asked.append((await reader.readuntil(b"\r\n\r\n")).decode().split()[:2])
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", server.port)
        writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
        await asyncio.gather(copy(reader, far_writer), copy(far_reader, writer), return_exceptions=True)

    async with await asyncio.start_server(tunnel, "127.0.0.1", 0) as proxy:
        address = f"http://127.0.0.1:{proxy.sockets[0].getsockname()[1]}"
        download = await Fetcher(ReadingSettings(("good.test",), proxy=address)).get(
            f"https://good.test:{server.port}/"
        )
        await close_connections()
    assert download.body == b"hello"
    assert asked == [["CONNECT", f"good.test:{server.port}"]]
