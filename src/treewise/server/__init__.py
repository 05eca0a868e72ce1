"""`treewise serve`: an HTTP API and a web page for one model.

Requests get equal shares of tokens, in turns of about a quarter of a second. Waiting requests
share a batch, which can move a probability by rounding error. Work stops when its client leaves,
and a connection that stalls for 20 to 40 seconds is closed. Bodies over 10,000 bytes may fill an
eighth of the queue, and total four times the largest body. A request's facts hold for it alone.

On the page, Ctrl+Enter sends, and a pair's address reproduces it, up to 2,000 characters. Findings
under 80% sure are marked as in doubt. The download includes marks and notes, and printing shows
every finding.
"""

from treewise.server.app import create_app
from treewise.server.limits import Limits
from treewise.server.listening import serve
from treewise.server.worker import warm_up

__all__ = ["Limits", "create_app", "serve", "warm_up"]
