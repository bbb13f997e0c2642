"""A Grid's HTTP side, which otto uses only to start and end a session and to pass files."""

from typing import Any
from urllib.parse import unquote, urlsplit

from selenium.webdriver.common.proxy import Proxy, ProxyType
from selenium.webdriver.remote.client_config import ClientConfig
from selenium.webdriver.remote.errorhandler import ErrorHandler
from selenium.webdriver.remote.remote_connection import RemoteConnection
from urllib3.exceptions import HTTPError

from otto_dsl.browser.process.connection import Params


def execute(url: str, command: str, parameters: Params, seconds: int) -> Any:
    """Raises WebDriverException for a refusal, and ConnectionError when there is no answer."""
    address = urlsplit(url.rstrip("/"))
    is_local = address.hostname in ("127.0.0.1", "localhost")
    config = ClientConfig(
        address._replace(netloc=address.netloc.rpartition("@")[2]).geturl(),
        username=unquote(address.username or ""),
        password=unquote(address.password or ""),
        keep_alive=False,
        proxy=Proxy(raw={"proxyType": ProxyType.DIRECT if is_local else ProxyType.SYSTEM}),
        timeout=seconds,
        init_args_for_pool_manager={"init_args_for_pool_manager": {"retries": False}},
    )
    connection: Any = RemoteConnection(client_config=config)
    try:
        response = connection.execute(command, dict(parameters))
    except HTTPError as error:
        raise ConnectionError from error
    ErrorHandler().check_response(response)
    return response["value"]
