"""What `ontograft check --deploy` says about the settings, the data folder and each service."""

import os
import shutil
import stat
from collections.abc import Callable, Iterator
from difflib import get_close_matches
from tempfile import TemporaryFile
from typing import Any

from django.conf import settings
from django.core import checks
from django.core.checks import CheckMessage, Error, Warning
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor

from curation import broker, environment, health
from kbcore.errors import ServiceError
from kbcore.files.limits import GB

TAG = "ontograft"
LITTLE_SPACE = 2 * GB
LOOPBACK = {"localhost", "127.0.0.1", "[::1]"}

Findings = Iterator[CheckMessage]


def _deploy_check(find: Callable[[], Findings]) -> Callable[[], Findings]:
    def check(**_: Any) -> list[CheckMessage]:
        return list(find())

    checks.register(check, TAG, deploy=True)
    return find


@_deploy_check
def variables() -> Findings:
    for name in sorted(os.environ.keys() - environment.known):
        # Only near misses, since tests, benchmarks and compose files have names of their own.
        meant = get_close_matches(name, environment.known, 1, cutoff=0.88)
        if meant and "_TEST_" not in name:
            yield Warning(f"{name} isn't a setting. Did you mean {meant[0]}?", obj="Settings")
    public = settings.PUBLIC_URL
    if set(settings.ALLOWED_HOSTS) - LOOPBACK and not (public and public.scheme == "https"):
        yield Warning(
            "Passwords and passages cross the network unencrypted. Put a TLS proxy in front, "
            "and set ONTOGRAFT_PUBLIC_URL to its https address.",
            obj="Settings",
        )
    if "*" in settings.ALLOWED_HOSTS:
        yield Warning("ONTOGRAFT_HOSTS allows any name. List the server's own.", obj="Settings")


@_deploy_check
def data_folder() -> Findings:
    home, part = settings.HOME, "Data folder"
    nearest = next(folder for folder in (home, *home.parents) if folder.exists())
    try:
        TemporaryFile(dir=nearest).close()
    except OSError as error:
        yield Error(f"Can't write to {nearest}: {error.strerror}. Check ONTOGRAFT_HOME.", obj=part)
        return
    if (free := shutil.disk_usage(nearest).free) < LITTLE_SPACE:
        yield Warning(f"Only {free / GB:.1f} GB is free in {nearest}.", obj=part)
    if not (key := settings.SECRET_KEY_FILE).exists():
        yield Warning(
            f"{home} isn't set up. Run `ontograft migrate`, or set ONTOGRAFT_HOME to the folder "
            "that the other processes use.",
            obj=part,
        )
    elif not key.read_text().strip():
        yield Error(f"{key} is empty. Delete it; everyone will have to sign in again.", obj=part)
    elif key.stat().st_mode & stat.S_IROTH and home.stat().st_mode & stat.S_IXOTH:
        yield Error(f"Any account can read the secret key. Run `chmod 700 {home}`.", obj=part)


@_deploy_check
def database() -> Findings:
    sqlite = connection.vendor == "sqlite"
    if sqlite and not (settings.HOME / "ontograft.sqlite3").exists():
        return  # connecting would create it
    try:
        fault = health.database_fault() or _schema_fault()
    except DatabaseError as error:
        fault = str(error).partition("\n")[0]
    if fault:
        setting = "ONTOGRAFT_HOME" if sqlite else "ONTOGRAFT_DATABASE_URL"
        yield Error(fault, hint=f"{setting} names the database.", obj="Database")


def _schema_fault() -> str:
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT current_setting(%s), current_setting(%s)",
                ["server_encoding", "transaction_read_only"],
            )
            encoding, read_only = cursor.fetchone()
        if encoding != "UTF8":
            return f"Its encoding is {encoding}. Create it again with ENCODING 'UTF8'."
        if read_only == "on":
            return "It is read-only. Name the primary server, not a replica."
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        return "Its tables are missing or out of date. Run `ontograft migrate`."
    return ""


@_deploy_check
def services() -> Findings:
    yield from _asking("Broker", broker.check)
    if url := settings.BACKENDS.solr_url:
        from kbcore.annotation.solr import check_solr

        yield from _asking("Solr", lambda: check_solr(url))
    if master := settings.BACKENDS.spark_master:
        from kbcore.cluster.master import check_spark

        yield from _asking("Spark", lambda: check_spark(master))


def _asking(service: str, check: Callable[[], None]) -> Findings:
    try:
        check()
    except ServiceError as error:
        yield Error(str(error), obj=service)
