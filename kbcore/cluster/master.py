"""What can be told of a Spark master without starting Java."""

import socket
from contextlib import suppress
from importlib.util import find_spec
from ipaddress import ip_address
from urllib.parse import urlsplit

from kbcore.errors import ServiceError

SCHEME = "spark://"
CONNECT_SECONDS = 5


def check_spark(master: str) -> None:
    """Raises ServiceError unless a driver could start and reach its master."""
    require_pyspark()
    if not master.startswith(SCHEME):
        return
    with _connect(master) as link, suppress(OSError):
        link.sendall(b"HEAD / HTTP/1.0\r\n\r\n")  # a master hangs up on this
        if link.recv(1):
            raise ServiceError(
                f"What answers at {master} isn't a Spark master, though it may be its web page. "
                "Mend the port in ONTOGRAFT_SPARK_MASTER; the usual one is 7077."
            )


def require_pyspark() -> None:
    if not find_spec("pyspark"):
        raise ServiceError("Spark needs PySpark. Install the extra: ontograft[spark].")


def driver_settings(master: str) -> dict[str, str]:
    """A driver takes work from whoever reaches it, so beside its master it keeps to loopback."""
    host = "127.0.0.1" if master.startswith("local") else ""
    if master.startswith(SCHEME):
        with _connect(master) as link:
            host = link.getsockname()[0]
    if not (host and ip_address(host).is_loopback):
        return {}
    return {"spark.driver.host": host, "spark.driver.bindAddress": host}


def _connect(master: str) -> socket.socket:
    for address in master.removeprefix(SCHEME).split(","):  # standby masters follow the first
        with suppress(OSError, ValueError):
            place = urlsplit(f"//{address}")
            return socket.create_connection((place.hostname, place.port or 0), CONNECT_SECONDS)
    raise ServiceError(
        f"No Spark master answers at {master}. Start it, or mend ONTOGRAFT_SPARK_MASTER, "
        "then try again."
    )
