from support.people import PRIVATE

from mealplanner.households import eaters, membership

TABLE = """
signed-in  GET,POST          /household/
owner      POST              /household/invitations/
owner      POST              /household/invitations/{household_invitation}/revoke/
owner      POST              /household/invitations/{household_invitation}/reinstate/
signed-in  GET,POST          /household/join/{household_secret}/
owner      POST              /household/members/{member}/remove/
owner      POST              /household/members/{member}/readmit/
signed-in  GET,POST          /household/eaters/new/
owner      GET,POST          /household/eaters/{eater}/
owner      POST              /household/eaters/{eater}/exclude/
owner      POST              /household/eaters/{eater}/remove/
owner      POST              /household/eaters/{eater}/restore/
owner      POST              /household/eaters/{eater}/merge/
signed-in  GET,POST          /api/v1/household/eaters/
owner      GET,PATCH,DELETE  /api/v1/household/eaters/{eater}/
owner      POST              /api/v1/household/eaters/{eater}/restore/
owner      GET,PATCH,DELETE  /api/v1/household/
signed-in  POST              /api/v1/household/  {"name": "Home"}
owner      POST              /api/v1/household/invitations/
owner      DELETE            /api/v1/household/invitations/{household_invitation}/
signed-in  POST              /api/v1/household/join/  {"secret": "unknown"}
"""


def objects(people):
    member = membership.start(people.owner, "Home")
    invitation, secret = membership.invite(member, PRIVATE)
    eater = eaters.add(people.owner, name=PRIVATE, portion=0.5, meals=["snack"], exclude=["lupin"])
    return {
        "member": member.pk,
        "eater": eater.pk,
        "household_invitation": invitation.pk,
        "household_secret": secret,
    }
