"""Opening the Redis store, with errors that name the address and never the password."""

from urllib.parse import urlsplit

from redis import RedisError

from ..settings import SettingError, Settings
from ..state.store import SeasonStore


def unreachable(settings: Settings, error: Exception) -> str:
    url = urlsplit(settings.redis)
    address = url.netloc.rpartition("@")[2] or url.path
    return f"cannot reach Redis at {address} ({type(error).__name__}); check FORMLINE_REDIS"


def new_store(settings: Settings) -> SeasonStore:
    try:
        return SeasonStore(settings.redis, settings.prefix)
    except ValueError:
        raise SettingError("FORMLINE_REDIS is not a URL such as redis://:password@host:6379/0") from None


def connected_store(settings: Settings) -> SeasonStore:
    store = new_store(settings)
    try:
        store.ping()
    except RedisError as error:
        raise SettingError(unreachable(settings, error)) from None
    return store
