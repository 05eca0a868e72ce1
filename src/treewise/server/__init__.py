"""`treewise serve`: an HTTP API and a web page for one model."""

from treewise.server.app import create_app
from treewise.server.limits import Limits
from treewise.server.listening import serve

__all__ = ["Limits", "create_app", "serve"]
