"""The one route of the control API that knows of members."""

from rest_framework.request import Request

from apps.registry.api.plumbing import route
from apps.studio import credentials
from deskgym.spec.control import SignIn


@route("POST", SignIn, roles=["server"])
def sign_in_link(request: Request) -> SignIn:
    """A link that signs the first admin in to the studio, once. It takes the server's own token."""
    admin = credentials.first_admin()
    return SignIn(username=admin.username, path=credentials.new_link(admin))
