from support.people import PRIVATE, make_user

from mealplanner.accounts.models import ApiToken, Invitation
from mealplanner.accounts.people import invite, password_reset_path

TABLE = """
public     GET,POST   /account/sign-in/
public     POST       /account/sign-out/
public     GET,POST   /account/sign-up/
public     GET,POST   {invited}
nobody     GET,POST   /account/sign-up/a-guess/
public     GET,POST   /account/forgot-password/
public     GET        {set_password}
signed-in  GET,POST   /account/
signed-in  GET,POST   /account/password/
signed-in  GET,POST   /account/tokens/
owner      POST       /account/tokens/{token}/revoke/
owner      POST       /account/tokens/{token}/restore/
signed-in  GET,POST   /account/data/
signed-in  POST       /account/data/download/
admin      GET,POST   /account/users/
admin      POST       /account/users/{person}/access/  {"role": "admin"}
admin      POST       /account/users/{person}/reset-link/
admin      POST       /account/invitations/{invitation}/withdraw/
admin      POST       /account/invitations/{invitation}/restore/
signed-in  GET,PATCH  /api/v1/account/
signed-in  GET,POST   /api/v1/tokens/
owner      DELETE     /api/v1/tokens/{token}/
"""


def objects(people):
    person = make_user("someone")
    return {
        "person": person.pk,
        "set_password": password_reset_path(person),
        "invited": invite("dieter"),
        "invitation": Invitation.objects.get().pk,
        "token": ApiToken.issue(people.owner, PRIVATE)[0].pk,
    }
