"""Connects to a Dask scheduler, and says in one line why that fails."""

import asyncio
import logging
import warnings
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import Any

import distributed

from entrant.base.errors import InputError

_CLOSING_SECONDS = 2
_CERTIFICATES = (
    "DASK_DISTRIBUTED__COMM__TLS__CA_FILE, DASK_DISTRIBUTED__COMM__TLS__CLIENT__CERT and "
    "DASK_DISTRIBUTED__COMM__TLS__CLIENT__KEY"
)


@asynccontextmanager
async def connect(address: str, seconds: float) -> AsyncIterator[Any]:
    """Yield an asynchronous client. Raises InputError if none can be had within ``seconds``."""
    try:
        distributed.comm.get_address_host_port(address)  # a Client would hang on a misspelt one
    except (ValueError, NotImplementedError) as error:
        raise InputError(f"{address}: no Dask scheduler answers: {error}") from None
    security = _security(address)
    with _quiet_logs():
        await _greet(address, security, seconds)
        with warnings.catch_warnings():  # the versions that matter are checked, and named
            warnings.simplefilter("ignore", distributed.versions.VersionMismatchWarning)
            client = distributed.Client(
                address, timeout=seconds, security=security, asynchronous=True, set_as_default=False
            )
            try:
                await client
            except Exception as error:
                raise InputError(f"{address}: the scheduler refused us: {cause(error)}") from None
        try:
            yield client
        finally:
            with suppress(Exception):  # the scheduler may be gone
                await asyncio.wait_for(client.close(), _CLOSING_SECONDS)


def cause(error: BaseException) -> str:
    """Give the innermost reason, on one line."""
    while error.__cause__ and str(error.__cause__):
        error = error.__cause__
    text = str(error).strip().partition("\n")[0]
    return text.rpartition(">: ")[2] or type(error).__name__  # Dask begins with a connection's repr


def _security(address: str) -> Any:
    """Read Dask's own settings for TLS."""
    security = distributed.Security()
    if not address.startswith("tls://"):
        if security.require_encryption:
            raise InputError(f"{address}: Dask's settings require encryption, so use tls://")
        return security
    if not (security.tls_ca_file and security.tls_client_cert):
        raise InputError(f"{address}: TLS needs certificates: set {_CERTIFICATES}")
    try:
        security.get_connection_args("client")
    except (OSError, ValueError) as error:
        files = security.tls_ca_file, security.tls_client_cert, security.tls_client_key
        names = ", ".join(name for name in files if name and "\n" not in name)  # not a key's text
        raise InputError(f"the TLS certificates cannot be used ({names}): {error}") from None
    return security


async def _greet(address: str, security: Any, seconds: float) -> None:
    """Ask for the scheduler's version, with a message that every version understands."""
    secure = address.startswith("tls://")
    arguments = security.get_connection_args("client") if secure else {}
    try:
        async with asyncio.timeout(seconds + 1):
            comm = await distributed.comm.connect(address, timeout=seconds, **arguments)
            try:
                await comm.write({"op": "versions", "reply": True})
                theirs = (await comm.read())["packages"]["distributed"]
            finally:
                comm.abort()
    except Exception as error:  # whatever else listens there may answer anything
        why = "it is silent" if isinstance(error, TimeoutError) else cause(error)
        if "refused" not in why:
            accepts = "does it use TLS, and the same authority?"
            why += f"; {accepts if secure else 'if it uses TLS, write tls://'}"
        raise InputError(f"{address}: no Dask scheduler answers: {why}") from None
    if theirs != distributed.__version__:
        raise InputError(
            f"{address}: the scheduler has Dask {theirs}, but this machine has "
            f"{distributed.__version__}; install the same version everywhere"
        )


@contextmanager
def _quiet_logs() -> Iterator[None]:
    """Silence Dask, which logs tracebacks for the failures that entrant reports itself."""
    names = "distributed", "distributed.client", "tornado", "tornado.application"
    levels = {(log := logging.getLogger(name)): log.level for name in names}
    for log in levels:
        log.setLevel(logging.CRITICAL + 1)
    try:
        yield
    finally:
        for log, level in levels.items():
            log.setLevel(level)
